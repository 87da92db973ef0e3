#pragma once

#include <filesystem>
#include <mutex>
#include <string>

namespace clbench::jobs {

/// The drivers' kernel caches during one run. A child works on a copy, which is kept only if it
/// exits cleanly: a binary that a killed process left half written crashes the next to read it.
class KernelCaches {
 public:
  explicit KernelCaches(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Copies the cache for `key` into `child_folder`/cache. False if there is none yet.
  bool lend(const std::string& key, const std::filesystem::path& child_folder);
  /// Makes `child_folder`/cache the cache for `key`.
  void keep(const std::string& key, const std::filesystem::path& child_folder);

 private:
  std::filesystem::path folder_;
  std::mutex mutex_;
};

}  // namespace clbench::jobs
