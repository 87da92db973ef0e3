#pragma once

#include "harness/investigate/fuzz/ledger.hpp"
#include "results/store/store.hpp"

namespace clbench::fuzz {

/// Keeps findings as they come: as results of one run, and as files for piglit's tester.
class FindingKeeper {
 public:
  /// Begins the run, which history and the gate's baselines leave out: its cases never come again.
  FindingKeeper(const std::filesystem::path& database, Run run, std::filesystem::path folder,
                std::filesystem::path settings_file);

  void keep(const Finding& finding);
  /// It holds the smallest example of the finding's bug on its device.
  std::filesystem::path file_of(const Finding& finding) const;
  RunId finish(std::size_t kernels);

 private:
  store::Store store_;
  Run run_;
  std::filesystem::path folder_;
  std::filesystem::path settings_file_;
};

/// The kernel in piglit's format.
std::string test_text(const generator::Kernel& kernel, std::vector<std::string> remarks);

}  // namespace clbench::fuzz
