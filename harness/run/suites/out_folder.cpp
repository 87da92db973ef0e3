#include "harness/run/suites/out_folder.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <fstream>
#include "harness/run/suites/formats.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

namespace fs = std::filesystem;

bool has_results_extension(const fs::path& name) {
  return name.extension() == ".xml" || name.extension() == ".json" || name.extension() == ".tap";
}

/// Adds the results files that `word` names under `folder`. The word may be a whole shell script.
void add_named(std::string_view word, const std::string& folder, std::set<std::string>& named) {
  for (auto at = word.find(folder); at != std::string_view::npos; at = word.find(folder, at + 1)) {
    std::string_view rest = word.substr(at + folder.size());
    if (rest.starts_with('"')) rest.remove_prefix(1);
    if (!rest.starts_with('/')) continue;
    const fs::path name = rest.substr(0, rest.find_first_of(" \t\n'\";|&)<>,"));
    if (has_results_extension(name) && name.string().find_first_of("$*?%{`") == std::string::npos)
      named.insert(name.lexically_normal().relative_path());
  }
}

std::string head_of(const fs::path& file) {
  std::string head(4096, '\0');
  head.resize(static_cast<std::size_t>(
      std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head)).gcount()));
  return head;
}

}  // namespace

OutFolder::OutFolder(fs::path folder, const std::vector<std::string>& words)
    : folder_(std::move(folder)) {
  for (const std::string& word : words) {
    for (const char* spelling : {"{clbench.out}", "$CLBENCH_OUT", "${CLBENCH_OUT}"})
      add_named(word, spelling, named_);
  }
  make_writable(folder_);
  // Only regular files count. A link could lead to any of the user's files, and a pipe never ends.
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(folder_, gone), end; entry != end;
       entry.increment(gone)) {
    if (is_regular_file(entry->symlink_status()))
      sizes_[entry->path().lexically_relative(folder_)] = entry->file_size();
  }
}

bool OutFolder::read_file_of_results(const std::string& name, TestList& list) const {
  const fs::path file = folder_ / name;
  const std::string head = head_of(file);
  const std::string_view start = trimmed(without_byte_order_mark(head));
  const auto holds = [&](const char* part) { return head.find(part) != std::string::npos; };
  const auto is_named = [&](const char* extension) {
    return named_.contains(name) && file.extension() == extension;
  };
  const bool junit = is_named(".xml") || (start.starts_with('<') && holds("<testsuite")) ||
                     (start.empty() && file.extension() == ".xml");
  const bool cts = is_named(".json") ||
                   ((start.starts_with('{') || file.extension() == ".json") && holds("\"cmd\"")) ||
                   (start.empty() && file.extension() == ".json");
  const bool tap = file.extension() == ".tap" || start.starts_with("TAP version ");
  // Google Benchmark's JSON has a reader of its own.
  if (!(junit || cts || tap) || (cts && holds("\"num_cpus\"")) || (cts && holds("\"benchmarks\"")))
    return false;
  if (sizes_.at(name) > max_results_bytes) {
    list.note_damage(fmt::format("{} is larger than {} MiB", name, max_results_bytes >> 20));
    return false;
  }
  std::string text = read_file(file, max_results_bytes);
  if (junit) return read_junit(std::move(text), name, list);
  if (cts) return read_cts_json(text, name, list);
  if (!read_tap(text, name, list)) list.note_damage(name + " holds no TAP");
  return true;
}

void OutFolder::read_results(TestList& list) {
  for (const std::string& name : named_) {
    if (!sizes_.contains(name)) list.note_damage("it did not write " + name);
  }
  std::erase_if(sizes_, [&](const auto& file) {
    return read_file_of_results(file.first, list) && list.damage.empty();
  });
}

std::vector<KeptFile> OutFolder::other_files() const {
  std::vector<std::pair<std::uintmax_t, std::string>> by_size;
  for (const auto& [name, size] : sizes_) by_size.emplace_back(size, name);
  std::ranges::sort(by_size);
  std::vector<KeptFile> files;
  std::uintmax_t bytes = 0;
  std::string left_out;
  for (const auto& [size, name] : by_size) {
    bytes += size;
    if (bytes <= max_kept_bytes && files.size() < max_kept_files) {
      files.push_back({name, read_file(folder_ / name)});
    } else if (left_out.size() < 65536) {
      left_out += fmt::format("{} ({} bytes)\n", printable_line(name), size);
    }
  }
  if (left_out.empty()) return files;
  const std::string heading =
      fmt::format("Only {} files and {} MiB are kept. Left out: {} more, of which\n",
                  max_kept_files, max_kept_bytes >> 20, by_size.size() - files.size());
  files.push_back({"clbench-left-out.txt", heading + left_out});
  return files;
}

}  // namespace clbench::suites
