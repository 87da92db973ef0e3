#include "plans/includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "plans/build_options.hpp"
#include "plans/macros.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_include_depth = 64;

/// Returns what follows `#name` on `line`, if it is that directive.
std::optional<std::string_view> operand_of(std::string_view line, std::string_view name) {
  line = trimmed(line);
  if (!line.starts_with('#')) return std::nullopt;
  line = trimmed(line.substr(1));
  if (!line.starts_with(name)) return std::nullopt;
  return trimmed(line.substr(name.size()));
}

bool ends_in_comment(std::string_view line, bool in_comment) {
  bool in_string = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const auto pair = line.substr(at, 2);
    if (!in_string && pair == (in_comment ? "*/" : "/*")) {
      in_comment = !in_comment;
      ++at;
    } else if (!in_comment) {
      if (!in_string && pair == "//") break;
      if (line[at] == '"') in_string = !in_string;
      if (line[at] == '\\') ++at;
    }
  }
  return in_comment;
}

std::vector<fs::path> include_folders(std::string_view options, const fs::path& base) {
  std::vector<fs::path> folders;
  for (const BuildOption& option : split_options(options)) {
    if (option.name == "-I") folders.push_back(base / with_home(option.value));
  }
  return folders;
}

class Inliner {
 public:
  Inliner(std::vector<fs::path> folders, const Headers& given, std::optional<Macros> macros)
      : folders_(std::move(folders)), given_(given), macros_(std::move(macros)) {}

  WholeSource run(std::string_view source, const fs::path& file) && {
    copy(source, file, "");
    return {std::move(text_), lacks_header_};
  }

 private:
  /// `label` is a `#line` directive's file name; the main file keeps the driver's own.
  void copy(std::string_view source, const fs::path& file, const std::string& label) {
    bool in_comment = false;
    bool once = false;
    for (std::size_t number = 1; !source.empty(); ++number) {
      const auto line = source.substr(0, std::min(source.size() - 1, source.find('\n')) + 1);
      source.remove_prefix(line.size());
      const bool live = !in_comment;
      in_comment = ends_in_comment(line, in_comment);
      if (live && macros_) note_directive(line, source);
      const auto operand = live ? operand_of(line, "include") : std::nullopt;
      if (operand && (include(*operand, file) || include_by_macro(*operand, file))) {
        text_ += fmt::format("\n#line {} \"{}\"\n{}", number + (in_comment ? 0 : 1),
                             label.empty() ? "source" : label, in_comment ? "/*\n" : "");
      } else if (live && !once && !label.empty() && operand_of(line, "pragma") == "once") {
        once = true;
        const auto id = once_ids_.emplace(file, once_ids_.size()).first->second;
        text_ += fmt::format("#ifndef CLBENCH_ONCE_{0}\n#define CLBENCH_ONCE_{0}\n#line {1}\n", id,
                             number + 1);
      } else {
        text_ += line;
      }
    }
    if (once) text_ += "\n#endif";
  }

  /// `rest` follows the line, and holds its continuation if it ends in a backslash.
  void note_directive(std::string_view line, std::string_view rest) {
    const auto directive = operand_of(line, "");
    if (!directive) return;
    std::string whole(*directive);
    while (whole.ends_with('\\') && !rest.empty()) {
      const auto next = rest.substr(0, std::min(rest.size() - 1, rest.find('\n')) + 1);
      rest.remove_prefix(next.size());
      whole.back() = ' ';
      whole += trimmed(next);
    }
    macros_->read_directive(whole);
  }

  bool include_by_macro(std::string_view operand, const fs::path& from) {
    // With no such macro, the line is one that the compiler skips or refuses.
    if (!macros_ || !macros_->starts_with_macro(operand)) return false;
    const std::string name = macros_->expanded(operand).value_or("");
    // A name that is certain and is not found is on a line that the compiler skips or refuses.
    if (name.starts_with('"') || name.starts_with('<')) return include(name, from);
    // Some drivers keep the plain quotes of a -D option, which split_options drops.
    if (include('"' + name + '"', from)) return true;
    lacks_header_ = true;
    return false;
  }

  bool include(std::string_view operand, const fs::path& from) {
    if (macros_ && !operand.starts_with('"') && !operand.starts_with('<')) return false;
    const auto end = operand.find_first_of("\">", 1);
    if (end == std::string_view::npos) return false;
    const std::string name(operand.substr(1, end - 1));
    const fs::path header =
        located(name, operand.starts_with('"') ? std::optional(from.parent_path()) : std::nullopt);
    if (header.empty()) return false;
    // A header that comes round to itself is guarded, or it would never end.
    if (std::ranges::count(open_, header) > 0) return true;
    if (open_.size() == max_include_depth || text_.size() > max_input_bytes) {
      throw InputError(fmt::format("{}: includes nest over {} deep or exceed {} MiB", from.string(),
                                   max_include_depth, max_input_bytes >> 20));
    }
    open_.push_back(header);
    text_ += fmt::format("#line 1 \"{}\"\n", name);
    copy(given_.contains(name) ? given_.at(name) : read_text(header), header, name);
    open_.pop_back();
    return true;
  }

  fs::path located(const std::string& name, const std::optional<fs::path>& beside) const {
    if (given_.contains(name)) return name;
    std::vector<fs::path> folders = folders_;
    if (beside) folders.insert(folders.begin(), *beside);
    for (const fs::path& folder : folders) {
      std::error_code error;
      fs::path header = fs::canonical(folder / name, error);
      if (!error && fs::is_regular_file(header)) return header;
    }
    return {};
  }

  std::vector<fs::path> folders_;
  const Headers& given_;
  std::optional<Macros> macros_;  ///< only if macros may name headers
  bool lacks_header_ = false;
  std::vector<fs::path> open_;
  std::map<fs::path, std::size_t> once_ids_;
  std::string text_;
};

}  // namespace

std::string with_headers(std::string_view source, const fs::path& file, std::string_view options,
                         const Headers& given) {
  return Inliner(include_folders(options, file.parent_path()), given, std::nullopt)
      .run(source, file)
      .text;
}

WholeSource whole_source(std::string_view source, const fs::path& file, std::string_view options,
                         const Headers& given) {
  return Inliner(include_folders(options, file.parent_path()), given, Macros(options))
      .run(source, file);
}

WholeSource source_as_built(std::string_view source, std::string_view options,
                            const Headers& given) {
  // Drivers also look in the working folder, for either form of #include.
  return whole_source(source, fs::current_path() / "source", std::string(options) + " -I .", given);
}

std::string without_include_folders(std::string_view options) {
  std::vector<BuildOption> kept = split_options(options);
  std::erase_if(kept, [](const BuildOption& option) { return option.name == "-I"; });
  return joined_options(kept);
}

}  // namespace clbench
