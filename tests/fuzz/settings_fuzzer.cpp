#include "harness/config/settings.hpp"
#include "support/file.hpp"
#include "tests/workloads/recipes.hpp"

/// Settings, and through `[[case]]` every family's parameters.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const clbench::TemporaryFolder folder;
  const auto file = folder.path() / "bench.toml";
  clbench::write_file(file, {reinterpret_cast<const char*>(data), size});
  try {
    for (const auto& entry : clbench::config::load_settings(file).cases)
      clbench::testing::recipe_for(entry.test, {});
  } catch (const clbench::InputError&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
