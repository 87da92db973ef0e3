#include "workloads/piglit/entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>

#include "support/text.hpp"

namespace clbench::workloads::piglit {
namespace {

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

std::string_view before_next_test(std::string_view text) {
  for (const std::string_view line : split(text, "\n")) {
    if (Word{trimmed(line.substr(0, line.find('#')))}.is("[test]"))
      return {text.data(), line.data()};
  }
  return text;
}

void add_words(std::string_view text, std::size_t line, Entry& entry) {
  for (const std::string_view word : split(text, " \t\f\v")) entry.words.push_back({word, line});
}

void add_entry(std::string_view text, std::size_t line, Outline& outline) {
  const auto colon = text.find(':');
  if (colon == std::string_view::npos) {
    throw LineError(line, fmt::format("expected 'key: value' or '[section]', not {}; a value that "
                                      "goes on needs a \\ at the end of the line before",
                                      cited(text)));
  }
  if (outline.sections.empty()) throw LineError(line, "[config] must come before any key");
  Entry entry{.key = {trimmed(text.substr(0, colon)), line}};
  add_words(text.substr(colon + 1), line, entry);
  outline.sections.back().entries.push_back(std::move(entry));
}

}  // namespace

std::string cited(std::string_view text) {
  constexpr std::size_t longest = 40;
  return fmt::format("'{}{}'", printable_line(text.substr(0, longest)),
                     text.size() > longest ? "..." : "");
}

bool Word::is(std::string_view keyword) const { return boost::iequals(text, keyword); }

std::uint64_t Word::count(std::uint64_t least, std::uint64_t most) const {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number < least || number > most) {
    throw LineError(line, fmt::format("expected a whole number from {} to {}, not {}", least, most,
                                      cited(text)));
  }
  return number;
}

bool Word::flag() const {
  if (is("true") || is("1")) return true;
  if (is("false") || is("0")) return false;
  throw LineError(line, "expected true or false, not " + cited(text));
}

std::string Entry::text() const {
  std::string joined;
  for (const Word& word : words) joined.append(joined.empty() ? "" : " ").append(word.text);
  return joined;
}

const Word& Entry::only_word() const {
  if (words.size() != 1) {
    throw LineError(key.line, fmt::format("{} takes one value, not {}", key.text, words.size()));
  }
  return words.front();
}

Outline outline_of(std::string_view text, std::size_t first_line) {
  constexpr std::string_view directive = "clbench:";
  Outline outline;
  bool continued = false;
  for (std::size_t line = first_line; !text.empty(); ++line) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), whole.size() + 1));
    const auto hash = whole.find('#');
    std::string_view content = trimmed(whole.substr(0, hash));
    if (hash != std::string_view::npos) {
      if (const auto comment = trimmed(whole.substr(hash + 1)); comment.starts_with(directive)) {
        outline.directives.push_back({trimmed(comment.substr(directive.size())), line});
      }
      if (content.empty()) continue;
    }
    const bool continues = content.ends_with('\\');
    if (continues) content.remove_suffix(1);

    if (continued) {
      add_words(content, line, outline.sections.back().entries.back());
    } else if (content.starts_with('[') && content.ends_with(']') && !continues) {
      const Word name{trimmed(content.substr(1, content.size() - 2)), line};
      if (name.is("program binary")) throw LineError(line, "program binaries are not supported");
      if (name.is("program source")) {
        if (outline.source) throw LineError(line, "there is a [program source] already");
        outline.source = Word{before_next_test(text), line + 1};
        text.remove_prefix(outline.source->text.size());
        line += static_cast<std::size_t>(std::ranges::count(outline.source->text, '\n'));
      } else {
        outline.sections.push_back({name});
      }
    } else if (!content.empty() || continues) {
      add_entry(content, line, outline);
    }
    continued = continues;
  }
  return outline;
}

Outline outline_of_header(std::string_view source) {
  constexpr std::string_view opening = "/*!";
  // Doxygen's comments open in the same way, so a header is known by what it holds.
  for (auto start = source.find(opening); start != std::string_view::npos;) {
    const auto end = source.find("*/", start + opening.size());
    const auto comment = source.substr(start + opening.size(), end - start - opening.size());
    if (comment.find("[config]") != std::string_view::npos ||
        comment.find("[test]") != std::string_view::npos ||
        comment.find("arg_out") != std::string_view::npos) {
      if (end == std::string_view::npos || !comment.ends_with('!')) {
        throw LineError(line_at(source, start), "the header that opens here must end with !*/");
      }
      return outline_of(comment.substr(0, comment.size() - 1), line_at(source, start));
    }
    start = source.find(opening, end);
  }
  // Otherwise a mistyped opening would turn every test of the file into a pass.
  if (const auto lost = source.find("arg_out:");
      lost != std::string_view::npos && source.find("[test]") < lost) {
    throw LineError(line_at(source, lost), "a test must be in a comment that opens with /*!");
  }
  return {};
}

}  // namespace clbench::workloads::piglit
