#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace clbench::report {

/// What a piece of text means to the reader. Colour only repeats what the words say.
enum class Tone { plain, good, bad, warning, faint };

/// `text` made safe for one line of a terminal, in its tone's colour if `colour`.
std::string toned(std::string_view text, Tone tone, bool colour);

/// How many columns of a terminal printable text takes.
std::size_t display_width(std::string_view text);

enum class Align { left, right };

struct Column {
  std::string heading;
  Align align = Align::left;
};

/// Any bytes: a table escapes them for the format that it prints.
struct Cell {
  Cell(std::string content = {}, Tone meaning = Tone::plain)
      : text(std::move(content)), tone(meaning) {}
  Cell(const char* content, Tone meaning = Tone::plain) : text(content), tone(meaning) {}
  Cell(std::string_view content, Tone meaning = Tone::plain) : text(content), tone(meaning) {}

  std::string text;
  Tone tone = Tone::plain;
  std::string link;  ///< where it leads on a web page
};

Cell linked(Cell cell, std::string link);

/// Rows under headings. A column whose cells are all empty is not printed, nor is an empty table.
class Table {
 public:
  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// A short row is filled with empty cells.
  void add_row(std::vector<Cell> cells);
  bool empty() const { return rows_.empty(); }

  void print_text(std::ostream& out, bool colour) const;
  void print_markdown(std::ostream& out) const;

  const std::vector<Column>& columns() const { return columns_; }
  const std::vector<std::vector<Cell>>& rows() const { return rows_; }
  std::vector<std::size_t> used_columns() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace clbench::report
