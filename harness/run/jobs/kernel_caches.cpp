#include "harness/run/jobs/kernel_caches.hpp"

#include "support/file.hpp"
#include "support/hash.hpp"

namespace clbench::jobs {

bool KernelCaches::lend(const std::string& key, const std::filesystem::path& child_folder) {
  const std::lock_guard lock(mutex_);
  const auto kept = folder_ / ("cache-" + hash_text(key));
  if (!exists(kept)) return false;
  using Options = std::filesystem::copy_options;
  copy(kept, child_folder / "cache",
       Options::recursive | Options::copy_symlinks | Options::skip_existing);
  return true;
}

void KernelCaches::keep(const std::string& key, const std::filesystem::path& child_folder) {
  if (key.empty() || !exists(child_folder / "cache")) return;
  const std::lock_guard lock(mutex_);
  const auto kept = folder_ / ("cache-" + hash_text(key));
  remove_tree(kept);
  make_writable(child_folder / "cache");
  rename(child_folder / "cache", kept);
}

}  // namespace clbench::jobs
