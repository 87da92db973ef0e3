#pragma once

#include <ostream>
#include <string>
#include <variant>
#include <vector>

#include "results/report/table.hpp"

namespace clbench::report {

/// Text to show on a terminal, in Markdown or on a web page. Each format escapes what it is given.
class Document {
 public:
  struct Heading {
    std::string text;
  };
  /// Pieces of one line, joined with nothing between them.
  using Line = std::vector<Cell>;
  /// Shown as it is, in a fixed-width font.
  struct Block {
    std::string text;
  };
  using Part = std::variant<Heading, Line, Table, Block>;

  void heading(std::string text) { parts_.emplace_back(Heading{std::move(text)}); }
  void line(Line pieces) { parts_.emplace_back(std::move(pieces)); }
  void line(std::string text, Tone tone = Tone::plain) { line({Cell(std::move(text), tone)}); }
  /// An empty table or block is left out, and so is its heading, if it is given one.
  void table(Table table, std::string heading = {});
  void block(std::string text, std::string heading = {});
  void add(Part part) { parts_.push_back(std::move(part)); }
  void append(const Document& other);

  const std::vector<Part>& parts() const { return parts_; }

  /// `format` is "text" or "markdown".
  void print(std::ostream& out, std::string_view format, bool colour) const;

 private:
  std::vector<Part> parts_;
};

}  // namespace clbench::report
