#pragma once

#include <filesystem>

namespace clbench::testing {

/// Writes made-up nightly runs of 8 drivers with 100 samples a result. Drivers are upgraded every
/// two months, which shifts some times and moves some bugs. About 2% of results fail, three times
/// each, and no two failures print the same output.
void write_history(const std::filesystem::path& database, int runs, int cases);

}  // namespace clbench::testing
