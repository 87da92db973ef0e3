#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>
#include "harness/run/suites/test_list.hpp"
#include "results/result.hpp"

namespace clbench::suites {

inline constexpr std::uintmax_t max_kept_bytes = 16 << 20;
inline constexpr std::size_t max_kept_files = 1000;

/// The folder that `{clbench.out}` names in one attempt, once the program has ended.
class OutFolder {
 public:
  /// `words` are the command's arguments and variables, in which it may name its results files.
  OutFolder(std::filesystem::path folder, const std::vector<std::string>& words);

  /// Adds the tests of every results file. A named file that is absent counts as damage.
  void read_results(TestList& list);

  /// Returns the files that were not read whole as results, the smallest first, as far as the
  /// limits allow. If any is left out, one more file names it.
  std::vector<KeptFile> other_files() const;

 private:
  bool read_file_of_results(const std::string& name, TestList& list) const;

  std::filesystem::path folder_;
  std::set<std::string> named_;
  std::map<std::string, std::uintmax_t> sizes_;  ///< of the files that are not yet read
};

}  // namespace clbench::suites
