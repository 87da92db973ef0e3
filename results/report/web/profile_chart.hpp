#pragma once

#include "results/analysis/profile.hpp"
#include "results/report/web/page.hpp"

namespace clbench::report {

/// Draws a bar for each device's whole time, split by kind, and then bars for the longest entries.
/// It is empty if no device has a time.
Html profile_charts(const analysis::ProgramProfile& profile);

}  // namespace clbench::report
