#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/report/document.hpp"

namespace clbench::report {

/// Markup that is safe as it is. Text from anywhere else goes through html_text.
struct Html {
  std::string markup;
};

/// Any bytes as text for an element or a quoted attribute.
std::string html_text(std::string_view text);

Html html_of(const Cell& cell);

/// `last_column`, if given, has a piece of markup to add to each row.
Html html_of(const Table& table, const std::vector<Html>& last_column = {});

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
  void write(const std::filesystem::path& file) const;

 private:
  std::string title_;
  std::string body_;
};

/// Writes the style sheet and the script that every page loads.
void write_assets(const std::filesystem::path& folder);

}  // namespace clbench::report
