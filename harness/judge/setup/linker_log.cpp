#include "harness/judge/setup/linker_log.hpp"

#include <filesystem>
#include <optional>

#include "support/text.hpp"

namespace clbench::setup {
namespace {

/// The text after `start` and before the next `end`, or before the line's end if there is none.
std::string between(std::string_view line, std::string_view start, std::string_view end) {
  line.remove_prefix(line.find(start) + start.size());
  return std::string(line.substr(0, line.find(end)));
}

/// The linker never logs that it gave up. A dlopen has failed if the next one starts, or the log
/// ends, before its library is initialised; a library is missing if it was sought and not mapped.
class LinkerLogReader {
 public:
  void read(std::string_view line) {
    const auto has = [&](std::string_view words) { return line.find(words) != line.npos; };
    if (line.starts_with("file=") && has("dynamically loaded by ")) {
      end_opening();
      mapped_.clear();
      opening_ = Opening{.name = between(line, "file=", " [")};
      seek(opening_->name, between(line, "loaded by ", " ["));
    } else if (line.starts_with("file=") && has("needed by ")) {
      seek(between(line, "file=", " ["), between(line, "needed by ", " ["));
    } else if (line.starts_with("trying file=")) {
      last_tried_ = between(line, "file=", "\n");
    } else if (line.starts_with("file=") && has("generating link map")) {
      if (opening_ && sought_ == opening_->name) opening_->path = last_tried_;
      mapped_.insert(last_tried_);
      sought_.clear();
    } else if (has(": error: ") && has(" (fatal)") && opening_ && opening_->error.empty()) {
      opening_->lacking = line.substr(0, line.find(": error: "));
      opening_->error = between(line, "lookup error: ", " (fatal)");
    } else if (line.starts_with("calling init: ")) {
      const std::string file = between(line, "init: ", "\n");
      log_.loaded.insert(file);
      // A constructor may call dlopen, and the lines of the outer call then follow the inner one's.
      if (opening_ && mapped_.contains(file)) {
        opening_->succeeded = true;
        initialising_.insert(opening_->path);
      }
      end_opening();
    } else if (line.starts_with("opening file=")) {
      const std::string file = between(line, "file=", " [");
      if (initialising_.erase(file) == 0 && opening_) {
        opening_->path = file;
        opening_->succeeded = true;
      }
      end_opening();
    }
  }

  LinkerLog finish() {
    end_opening();
    return std::move(log_);
  }

 private:
  void seek(const std::string& name, std::string asker) {
    sought_ = last_tried_ = name;
    asker_ = std::move(asker);
  }

  void end_opening() {
    if (!opening_) return;
    if (!opening_->succeeded && opening_->error.empty() && !sought_.empty()) {
      opening_->missing = sought_;
      opening_->needed_by = asker_;
    }
    log_.openings.push_back(std::move(*opening_));
    opening_.reset();
  }

  LinkerLog log_;
  std::optional<Opening> opening_;
  std::string sought_, asker_, last_tried_;
  std::set<std::string> mapped_;        ///< since the last dlopen began
  std::set<std::string> initialising_;  ///< whose dlopen has not returned
};

}  // namespace

const Opening* LinkerLog::opening_of(const std::string& name) const {
  const Opening* last = nullptr;
  for (const Opening& opening : openings) {
    if (opening.name == name) last = &opening;
  }
  return last;
}

std::vector<std::string> LinkerLog::loaded_like(const std::string& pattern) const {
  std::vector<std::string> files;
  for (const std::string& file : loaded) {
    if (glob_matches(pattern, std::filesystem::path(file).filename())) files.push_back(file);
  }
  return files;
}

LinkerLog parse_linker_log(std::string_view text) {
  LinkerLogReader reader;
  // Each line starts with a process id and a tab.
  for (const std::string_view line : split(text, "\n"))
    reader.read(trimmed(line.substr(line.find('\t') + 1)));
  return reader.finish();
}

}  // namespace clbench::setup
