#pragma once

#include <optional>
#include <vector>

#include "plans/plan.hpp"

namespace clbench {

/// The first of the assertions that the outputs break, with how many they break.
std::optional<Mismatch> first_broken(const std::vector<Assertion>& assertions,
                                     const Outputs& outputs);

/// How `printed` falls short of holding each of `lines`, or "".
std::string missing_line(const std::vector<std::string>& lines, std::string_view printed);

/// Returns the first broken assertion as a `wrong` failure, given every buffer after the steps.
std::optional<Failure> wrong_result(const std::vector<Assertion>& assertions,
                                    const std::vector<Snapshot>& buffers);

}  // namespace clbench
