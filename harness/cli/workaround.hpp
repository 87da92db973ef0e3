#pragma once

#include "harness/cli/subcommand.hpp"
#include "harness/investigate/workaround/search.hpp"
#include "results/signature/groups.hpp"

namespace clbench::cli {

/// The listed driver that has the example's name. Throws InputError if it, or its device, is not
/// here.
drivers::Driver failing_driver(const Invocation& invocation, supervisor::Supervisor& supervisor,
                               const signatures::Example& example);

/// The share of the example's attempts that failed.
double failure_rate_of(const signatures::Example& example);

/// As workaround::find_workarounds, with a line of progress for each try.
std::optional<std::vector<Workaround>> search_aloud(const Invocation& invocation,
                                                    jobs::RunContext& context,
                                                    const workaround::Search& search);

}  // namespace clbench::cli
