#pragma once

#include <optional>
#include "harness/run/supervisor/supervisor.hpp"
#include "plans/device_facts.hpp"
#include "plans/plan.hpp"

namespace clbench::shrink {

/// Throws InputError, naming the package, for each program that shrinking needs and PATH lacks.
void require_tools();

/// In clang-format's LLVM style, with no comment and no blank line.
std::string formatted(supervisor::Supervisor& supervisor, std::string_view source);

/// With its macros and conditions resolved as on `device`. Nothing if `cc` cannot do that.
std::optional<std::string> preprocessed(supervisor::Supervisor& supervisor, const Program& program,
                                        const DeviceFacts& device);

}  // namespace clbench::shrink
