#pragma once

#include <optional>
#include "plans/oracle.hpp"
#include "results/failure.hpp"

namespace clbench {

/// How `got` breaks an ExpectedSnapshot or an ExpectedChange. Only chunks that differ are unpacked.
std::optional<Mismatch> snapshot_mismatch(const ExpectedOutput& output, const std::string& kernel,
                                          std::span<const std::uint8_t> got);
std::optional<Mismatch> snapshot_mismatch(const ExpectedOutput& output, const std::string& kernel,
                                          const Snapshot& got);

}  // namespace clbench
