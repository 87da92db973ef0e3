#include "results/report/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "results/report/markdown.hpp"
#include "support/text.hpp"

namespace clbench::report {

std::string toned(std::string_view text, Tone tone, bool colour) {
  constexpr std::array<int, 5> ansi_codes = {0, 32, 31, 33, 2};
  std::string line = printable_line(text);
  if (!colour || tone == Tone::plain || line.empty()) return line;
  return fmt::format("\x1b[{}m{}\x1b[0m", ansi_codes.at(static_cast<std::size_t>(tone)), line);
}

std::size_t display_width(std::string_view text) {
  // fmt knows which characters are wide, but shows it only in how much it pads.
  const std::size_t field = 2 * text.size() + 1;
  return field - (fmt::formatted_size("{:<{}}", text, field) - text.size());
}

Cell linked(Cell cell, std::string link) {
  cell.link = std::move(link);
  return cell;
}

void Table::add_row(std::vector<Cell> cells) {
  cells.resize(columns_.size());
  rows_.push_back(std::move(cells));
}

std::vector<std::size_t> Table::used_columns() const {
  std::vector<std::size_t> used;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (std::ranges::any_of(rows_, [&](const auto& row) { return !row[i].text.empty(); })) {
      used.push_back(i);
    }
  }
  return used;
}

void Table::print_text(std::ostream& out, bool colour) const {
  if (empty()) return;
  const auto width_of = [](const Cell& cell) { return display_width(printable_line(cell.text)); };
  std::vector<Cell> headings;
  std::vector<std::size_t> widths;
  for (const Column& column : columns_) {
    widths.push_back(width_of(headings.emplace_back(column.heading, Tone::faint)));
  }
  const std::vector<std::size_t> used = used_columns();
  for (const auto& row : rows_) {
    for (const std::size_t i : used) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  const auto print_row = [&](const std::vector<Cell>& row) {
    std::string line;
    for (const std::size_t i : used) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      const std::string text = toned(row[i].text, row[i].tone, colour);
      line += columns_[i].align == Align::right ? padding + text : text + padding;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out << line << '\n';
  };
  print_row(headings);
  for (const auto& row : rows_) print_row(row);
}

void Table::print_markdown(std::ostream& out) const {
  if (empty()) return;
  const std::vector<std::size_t> used = used_columns();
  for (const std::size_t i : used) out << "| " << markdown_text(columns_[i].heading) << ' ';
  out << "|\n";
  for (const std::size_t i : used) out << (columns_[i].align == Align::right ? "|--:" : "|---");
  out << "|\n";
  for (const auto& row : rows_) {
    for (const std::size_t i : used) {
      const std::string text = markdown_text(trimmed(row[i].text));
      const char* stress = row[i].tone == Tone::bad && !text.empty() ? "**" : "";
      out << "| " << stress << text << stress << ' ';
    }
    out << "|\n";
  }
}

}  // namespace clbench::report
