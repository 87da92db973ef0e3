#pragma once

// The lexical layer of piglit's program-test format: sections, keys, comments and continued lines.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace clbench::workloads::piglit {

/// A fault at a line of the file being read. `parse_program_test` adds the file's name.
class LineError : public InputError {
 public:
  LineError(std::size_t at, const std::string& cause) : InputError(cause), line(at) {}
  std::size_t line;
};

/// `text` in quotes, cut short and safe for a message.
std::string cited(std::string_view text);

/// A piece of the file's text, which must outlive it.
struct Word {
  std::string_view text;
  std::size_t line = 0;

  /// Whether this is `keyword`, in any case.
  bool is(std::string_view keyword) const;
  /// A decimal number from `least` to `most`.
  std::uint64_t count(std::uint64_t least, std::uint64_t most) const;
  bool flag() const;
};

/// `key: words`, perhaps over several lines.
struct Entry {
  Word key;
  std::vector<Word> words;

  /// The words, a space apart.
  std::string text() const;
  /// The one word that this entry must have.
  const Word& only_word() const;
};

struct Section {
  Word name;
  std::vector<Entry> entries;
};

struct Outline {
  std::vector<Section> sections;
  /// What follows each `# clbench:`. Piglit takes these for comments.
  std::vector<Word> directives;
  /// What follows `[program source]`, up to the next `[test]`.
  std::optional<Word> source;
};

/// The outline of a `.program_test` file, or of a header comment that starts on `first_line`.
Outline outline_of(std::string_view text, std::size_t first_line = 1);

/// The outline of the `/*! ... !*/` comment in OpenCL C; empty if there is none.
Outline outline_of_header(std::string_view source);

}  // namespace clbench::workloads::piglit
