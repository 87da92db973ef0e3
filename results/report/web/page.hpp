#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "results/report/document.hpp"
#include "support/output.hpp"

namespace clbench::report {

/// Markup that is safe as it is. Text from anywhere else goes through html_text.
struct Html {
  std::string markup;
};

/// Any bytes as text for an element or a quoted attribute, with no local paths.
std::string html_text(std::string_view text);

Html html_of(const Cell& cell);

/// A faint line of its own; nothing for an empty cell.
Html small_print(const Cell& cell);

/// Words that are not shown, and by which a page's filter finds the cell that holds them.
Html search_terms(const std::vector<std::string>& terms);

/// Markup to put at the ends of a table's cells, by row and column.
using CellAdditions = std::map<std::pair<std::size_t, std::size_t>, Html>;

Html html_of(const Table& table, const CellAdditions& additions = {});

/// One page of the report, built from the top down.
class WebPage {
 public:
  explicit WebPage(std::string title) : title_(std::move(title)) {}

  void add(const Html& html) { body_ += html.markup; }
  void add(const Document& document);
  void add_heading(const std::string& text);
  void add_line(const Document::Line& pieces);
  /// Controls that filter the page's tables. `columns` are those after the first, to choose among.
  void add_filter(const std::vector<std::string>& columns = {});

  bool empty() const { return body_.empty(); }
  void write(OutputFolder& folder, const std::string& name) const;

 private:
  std::string title_;
  std::string body_;
};

/// Writes the style sheet and the script that every page loads.
void write_assets(OutputFolder& folder);

}  // namespace clbench::report
