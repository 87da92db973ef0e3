#include "harness/judge/setup/kernel_cache.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>

#include "harness/judge/setup/paths.hpp"

namespace clbench::setup {
namespace {

namespace fs = std::filesystem;

std::string obstacle_to_writing(fs::path folder) {
  while (!is_present(folder) && folder.has_relative_path()) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  std::error_code unreachable;
  if (!is_directory(folder, unreachable)) return folder.string() + " is not a folder";
  if (access(folder.c_str(), W_OK | X_OK) != 0) return "you may not write in " + folder.string();
  struct statvfs disk {};
  if (statvfs(folder.c_str(), &disk) == 0 && disk.f_blocks != 0 && disk.f_bavail == 0)
    return "its disk is full";
  return {};
}

/// PoCL keeps each program as program.bc and each kernel as a library. The other drivers' caches
/// have checksums, and mend themselves.
bool is_cut_short(const fs::directory_entry& file) {
  if (file.path().filename() != "program.bc" && file.path().extension() != ".so") return false;
  std::error_code gone;
  const std::uintmax_t size = file.file_size(gone);
  constexpr std::size_t header_size = 64;
  if (gone || size < header_size) return !gone;
  // The table of sections ends a 64-bit ELF file.
  const std::string header = start_of(file, header_size);
  if (header.size() < header_size || !header.starts_with("\177ELF\2")) return false;
  std::uint64_t table = 0;
  std::uint16_t sections = 0;
  std::memcpy(&table, &header[0x28], sizeof table);
  std::memcpy(&sections, &header[0x3c], sizeof sections);
  return table + std::uint64_t{sections} * header_size > size;
}

}  // namespace

KernelCache examine_cache(const KnownDriver& driver, const Properties& environment) {
  KernelCache cache;
  for (const std::string& path : driver.cache) {
    if (cache.folder.empty()) cache.folder = expanded(path, environment);
  }
  if (cache.folder.empty()) return cache;
  cache.obstacle = obstacle_to_writing(cache.folder);
  constexpr int max_entries = 100'000;
  std::error_code error;
  fs::recursive_directory_iterator entry(cache.folder,
                                         fs::directory_options::skip_permission_denied, error);
  for (int seen = 0; !error && entry != end(entry) && seen < max_entries; ++seen) {
    // Files at the top are temporary ones, which a running program may be writing.
    if (entry.depth() > 1 && is_cut_short(*entry)) cache.damaged.push_back(entry->path());
    entry.increment(error);
  }
  return cache;
}

}  // namespace clbench::setup
