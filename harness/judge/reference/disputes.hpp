// Where the outputs of two drivers differ by more than rounding usually explains, and which
// work-groups write there. Nothing here does I/O.
#pragma once

#include <vector>
#include "harness/judge/reference/allowed_outputs.hpp"

namespace clbench::referee {

/// Returns what any driver's outputs must be near, if `outputs` are right and no simulation has
/// measured a tolerance. With `is_exact` they must be equal.
Assertion near_to(const Plan& plan, const std::vector<Layout>& layouts,
                  const std::vector<Snapshot>& outputs, bool is_exact);

/// Returns how `outputs` break an assertion of `near_to`, for each buffer in which they do.
std::vector<Mismatch> disputes_with(const Assertion& assertion,
                                    const std::vector<Snapshot>& outputs);

/// Returns the places of the first numbers in dispute, in bytes.
std::vector<std::size_t> offsets_of(const Mismatch& dispute);

/// Describes a dispute without calling either side wrong.
std::string summary_of(const Mismatch& dispute, const Plan& plan);

/// Whether the first groups of a sample write in one pattern, each at its own place. The groups
/// that did not run can then be taken to keep off what the sampled ones write.
bool writes_regularly(const Plan& plan, const SimulationReport& sample);

/// Returns the launch cut down to about as many work-groups as the sample has.
Plan with_sampled_groups_only(Plan plan, const SimulationReport& sample);

/// Returns the groups that would write a byte of a buffer if all wrote as the sample's first do.
Groups likely_writers(const Plan& plan, const SimulationReport& sample, std::size_t buffer,
                      std::size_t offset);

}  // namespace clbench::referee
