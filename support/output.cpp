#include "support/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <iomanip>
#include <limits>
#include <span>
#include <sstream>

#include "support/error.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = ".clbench-files";

struct KindOfOutput {
  std::string key;                 ///< The list of files stores it, so it never changes.
  std::string words;               ///< They complete "it is not".
  std::vector<std::string> names;  ///< These globs match the names that are known in advance.
};

KindOfOutput described(OutputKind kind) {
  const std::vector<std::string> report{"report.md",       "repro.c",        "kernel.cl",
                                        "kernel[0-9]*.cl", "kernel.spv",     "kernel[0-9]*.spv",
                                        "kernel.bin",      "input[0-9]*.bin"};
  std::vector<std::string> shrunk = report;
  shrunk.emplace_back("test.cl");
  const std::array<KindOfOutput, 6> kinds{
      {{"bug-report", "an unedited file of `bench repro`", report},
       {"shrunk-bug-report", "an unedited file of `bench shrink` or `bench repro`", shrunk},
       {"web-report",
        "an unedited file of `bench report`",
        {"index.html", "matrix.html", "signatures.html", "throughput.html", "compare.html",
         "history.html", "portability.html", "pictures.html", "case-*.html", "family-*.html",
         "signature-*.html", "picture-*.png", "report.css", "report.js"}},
       {"fuzz-findings", "an unedited file of `bench fuzz`", {}},
       {"dump", "an unedited file of --dump", {"*.npy"}},
       {"program-files", "an unedited file of `bench files`", {}}}};
  return kinds.at(static_cast<std::size_t>(kind));
}

bool may_replace(OutputKind kind, const std::string& listed_key) {
  return listed_key == described(kind).key || (kind == OutputKind::shrunk_bug_report &&
                                               listed_key == described(OutputKind::bug_report).key);
}

/// Empty for anything but a regular file.
std::string content_if_any(const fs::path& file) {
  std::error_code unreadable;
  return is_regular_file(file, unreadable)
             ? read_file(file, std::numeric_limits<std::uintmax_t>::max())
             : "";
}

bool file_has(const fs::path& file, std::string_view text) {
  return content_if_any(file).find(text) != std::string::npos;
}

/// Whether the content shows that clbench wrote the file. Releases up to 1.1.0 kept no list.
bool is_recognised(const fs::path& folder, const std::string& name, OutputKind kind) {
  switch (kind) {
    case OutputKind::bug_report:
    case OutputKind::shrunk_bug_report: {
      std::string report = content_if_any(folder / "report.md");
      std::erase(report, '\\');  // Markdown escapes some characters of a name.
      const auto files = report.rfind(" Files\n");
      if (files == std::string::npos || report.find(" To reproduce\n") == std::string::npos ||
          report.find(" Driver builds that ran it\n") == std::string::npos)
        return false;
      if (kind == OutputKind::bug_report && report.find("The smallest kernel") != std::string::npos)
        return false;
      return name == "report.md" || report.find("| " + name + ' ', files) != std::string::npos;
    }
    case OutputKind::web_report:
      if (name.starts_with("picture-"))
        return name == fmt::format("picture-{}.png", hash_text(content_if_any(folder / name)));
      return file_has(folder / (name == "report.css" || name == "report.js" ? "index.html" : name),
                      " - clbench</title>");
    case OutputKind::fuzz_findings:
      return file_has(folder / name, "\nname: clbench fuzz ");
    default:
      return false;
  }
}

/// Throws unless `folder` can be written, or can be made. The message names `output`.
void require_writable_folder(const fs::path& folder, const fs::path& output) {
  std::error_code ignored;
  fs::path existing = absolute(folder);
  while (!exists(symlink_status(existing, ignored)) && existing.has_relative_path())
    existing = existing.parent_path();
  if (!is_directory(existing, ignored)) {
    throw InputError(
        fmt::format("{}: cannot write: {} is not a folder", output.string(), existing.string()));
  }
  if (access(existing.c_str(), W_OK | X_OK) != 0) {
    throw InputError(fmt::format("{}: cannot write: the folder {} is read-only", output.string(),
                                 existing.string()));
  }
}

std::string list_line(const std::string& kind, const std::string& checksum,
                      const std::string& name) {
  std::ostringstream line;
  line << kind << ' ' << checksum << ' ' << std::quoted(name) << '\n';
  return line.str();
}

std::string name_within(const std::string& name) { return path_within({}, name).string(); }

/// Calls `write` with the path to which any links lead, once its folder exists.
void with_real_path(const fs::path& file, const std::function<void(const fs::path&)>& write) {
  try {
    const fs::path target = weakly_canonical(absolute(file));
    create_directories(target.parent_path());
    write(target);
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: cannot write: {}", file.string(), error.code().message()));
  }
}

void move_into_place(const fs::path& draft, const fs::path& target) {
  if (exists(target)) permissions(draft, status(target).permissions());
  rename(draft, target);
}

/// As replace_file, but with no folder for the draft. One for each page would double the time of a
/// large report.
void replace_content(const fs::path& file, std::string_view content) {
  with_real_path(file, [&](const fs::path& target) {
    const fs::path draft = target.parent_path() / ("clbench-draft-" + unique_key());
    try {
      write_file(draft, content);
      move_into_place(draft, target);
    } catch (...) {
      std::error_code absent;
      remove(draft, absent);
      throw;
    }
  });
}

}  // namespace

void require_replaceable(const fs::path& file, std::string_view kind,
                         const std::function<bool(const fs::path&)>& is_ours) {
  if (file.empty()) throw InputError("the name of the file to write is empty");
  std::error_code ignored;
  if (!exists(symlink_status(file, ignored)))
    return require_writable_folder(absolute(file).parent_path(), file);
  if (is_directory(file, ignored))
    throw InputError(file.string() + " is a folder, where a file is to be written");
  if (!is_regular_file(file, ignored) || (file_size(file) > 0 && !is_ours(file))) {
    throw InputError(
        fmt::format("{} exists and is not {}, so clbench will not replace it; move it away, or "
                    "name another place to write",
                    file.string(), kind));
  }
  if (access(file.c_str(), W_OK) != 0) throw InputError(file.string() + " is read-only");
  require_writable_folder(canonical(file).parent_path(), file);
}

void replace_file(const fs::path& file, const std::function<void(const fs::path&)>& write) {
  with_real_path(file, [&](const fs::path& target) {
    const TemporaryFolder beside(target.parent_path());
    const fs::path draft = beside.path() / target.filename();
    write(draft);
    move_into_place(draft, target);
  });
}

OutputFolder::OutputFolder(fs::path folder, OutputKind kind)
    : folder_(std::move(folder)), kind_(kind) {
  if (folder_.empty()) throw InputError("the name of the folder to write into is empty");
  require_writable_folder(folder_, folder_);
  read_list();
  const KindOfOutput output = described(kind_);
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_, absent)) {
    const std::string name = entry.path().filename().string();
    if (output.names.empty() || !passes_filter(output.names, name)) continue;
    require_ours(name);
    // The file by which this one was recognised may be replaced first.
    if (!listed_.contains(name))
      listed_[name].push_back({output.key, content_digest(content_if_any(entry))});
  }
}

void OutputFolder::read_list() {
  std::istringstream lines(content_if_any(folder_ / list_name));
  Version version;
  for (std::string name; lines >> version.kind >> version.checksum >> std::quoted(name);)
    listed_[name_within(name)].push_back(version);
}

void OutputFolder::start_list() {
  std::string lines;
  std::error_code ignored;
  for (const auto& [name, versions] : listed_) {
    if (!exists(folder_ / name, ignored)) continue;
    // A file has the version before the last if a command was killed just before it replaced it.
    for (const Version& version :
         std::span(versions).last(std::min<std::size_t>(2, versions.size())))
      lines += list_line(version.kind, version.checksum, name);
  }
  replace_content(folder_ / list_name, lines);
}

bool OutputFolder::is_ours(const std::string& name) const {
  const auto versions = listed_.find(name);
  if (versions == listed_.end()) return is_recognised(folder_, name, kind_);
  const std::string checksum = content_digest(content_if_any(folder_ / name));
  return std::ranges::any_of(versions->second, [&](const Version& version) {
    return version.checksum == checksum && may_replace(kind_, version.kind);
  });
}

void OutputFolder::require_ours(const std::string& name) const {
  require_replaceable(folder_ / name, described(kind_).words,
                      [&](const fs::path&) { return is_ours(name); });
}

void OutputFolder::require_writable(const std::string& name, std::string_view content) const {
  const std::string inside = name_within(name);
  if (content.empty() || content_if_any(folder_ / inside) != content) require_ours(inside);
}

fs::path OutputFolder::write(const std::string& name, std::string_view content) {
  const std::string inside = name_within(name);
  fs::path file = folder_ / inside;
  require_writable(inside, content);
  if (written_.empty()) start_list();
  written_.insert(inside);
  const Version version{described(kind_).key, content_digest(content)};
  listed_[inside].push_back(version);
  std::ofstream list(folder_ / list_name, std::ios::app);
  if (!(list << list_line(version.kind, version.checksum, inside) << std::flush))
    throw InputError((folder_ / list_name).string() + ": cannot write; the disk may be full");
  if (!exists(file) || content_if_any(file) != content) replace_content(file, content);
  return file;
}

void OutputFolder::remove_outdated() {
  if (written_.empty()) return;  // Nothing at all is the emptiest result.
  std::error_code ignored;
  for (const auto& [name, versions] : listed_) {
    if (!written_.contains(name) && is_ours(name)) remove(folder_ / name, ignored);
  }
}

}  // namespace clbench
