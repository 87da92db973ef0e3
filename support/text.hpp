#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clbench {

/// Whether `text` matches the shell pattern. `*` crosses `/`.
bool glob_matches(const std::string& pattern, const std::string& text);

/// Whether `text` matches any of `patterns`. A filter with none lets everything pass.
bool passes_filter(const std::vector<std::string>& patterns, const std::string& text);

/// The pattern that matches `text` alone.
std::string glob_escaped(const std::string& text);

/// `text` less the mark with which some editors start a UTF-8 file.
std::string_view without_byte_order_mark(std::string_view text);

/// `text` without white space at its ends.
std::string_view trimmed(std::string_view text);

/// The pieces of `text` between any of the `separators`, less the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The runs of letters, digits and underscores in `text`.
std::vector<std::string_view> identifiers_in(std::string_view text);

/// `text` with U+FFFD in place of each invalid UTF-8 sequence.
std::string valid_utf8(std::string_view text);

/// Valid UTF-8 that a terminal only displays: control characters but tab and line feed are
/// spelled out, as in `\x1b`.
std::string printable(std::string_view text);

/// As printable, with tabs and line feeds turned into spaces.
std::string printable_line(std::string_view text);

/// `word` as a POSIX shell reads it back, quoted only if it has to be.
std::string shell_quoted(std::string_view word);

/// A command as a POSIX shell reads it back.
std::string shell_words(const std::vector<std::string>& argv);

/// "; did you mean 'x'?" for the candidate nearest to `word`, or "" if none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace clbench
