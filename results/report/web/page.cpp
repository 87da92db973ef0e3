#include "results/report/web/page.hpp"

#include <fmt/format.h>

#include <array>
#include <kainjow/mustache.hpp>

#include "support/embedded.hpp"
#include "support/file.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace clbench::report {

std::span<const EmbeddedFile> web_assets();

std::string html_text(std::string_view text) {
  return kainjow::mustache::html_escape(printable(text));
}

Html html_of(const Cell& cell) {
  constexpr std::array classes = {"", "good", "bad", "warning", "faint"};
  std::string markup = html_text(cell.text);
  if (cell.tone != Tone::plain && !markup.empty()) {
    markup = fmt::format(R"(<span class="{}">{}</span>)",
                         classes.at(static_cast<std::size_t>(cell.tone)), markup);
  }
  if (cell.link.empty()) return {markup};
  return {fmt::format(R"(<a href="{}">{}</a>)", html_text(cell.link), markup)};
}

Html html_of(const Table& table, const std::vector<Html>& last_column) {
  if (table.empty()) return {};
  const std::vector<std::size_t> used = table.used_columns();
  const auto element = [&](const char* tag, std::size_t column, const Cell& cell) {
    const bool right = table.columns()[column].align == Align::right;
    return fmt::format("<{0}{1}>{2}</{0}>", tag, right ? R"( class="right")" : "",
                       html_of(cell).markup);
  };
  std::string markup = "<table><thead><tr>";
  for (const std::size_t i : used) markup += element("th", i, table.columns()[i].heading);
  markup +=
      last_column.empty() ? "</tr></thead><tbody>\n" : "<th>detail</th></tr></thead><tbody>\n";
  for (std::size_t row = 0; row < table.rows().size(); ++row) {
    markup += "<tr>";
    for (const std::size_t i : used) markup += element("td", i, table.rows()[row][i]);
    if (!last_column.empty()) markup += fmt::format("<td>{}</td>", last_column[row].markup);
    markup += "</tr>\n";
  }
  return {markup + "</tbody></table>\n"};
}

void WebPage::add(const Document& document) {
  for (const Document::Part& part : document.parts()) {
    std::visit(Overloaded{[&](const Document::Heading& heading) { add_heading(heading.text); },
                          [&](const Document::Line& line) { add_line(line); },
                          [&](const Table& table) { add(html_of(table)); },
                          [&](const Document::Block& block) {
                            body_ += fmt::format("<pre tabindex=\"0\">{}</pre>\n",
                                                 html_text(block.text));
                          }},
               part);
  }
}

void WebPage::add_heading(const std::string& text) {
  body_ += fmt::format("<h2>{}</h2>\n", html_text(text));
}

void WebPage::add_line(const Document::Line& pieces) {
  body_ += "<p>";
  for (const Cell& piece : pieces) add(html_of(piece));
  body_ += "</p>\n";
}

void WebPage::add_filter(const std::vector<std::string>& columns) {
  body_ +=
      R"(<form class="filter" autocomplete="off"><label>Rows with <input name="words" type="search"></label>)";
  if (!columns.empty()) {
    body_ += R"(<label>Driver <select name="column"><option>all</option>)";
    for (const std::string& column : columns)
      body_ += fmt::format("<option>{}</option>", html_text(column));
    body_ += "</select></label>";
  }
  body_ +=
      R"(<label><input name="trouble" type="checkbox"> Only trouble</label><output name="count"></output></form>)";
}

void WebPage::write(const std::filesystem::path& file) const {
  kainjow::mustache::mustache frame{std::string(embedded_text(web_assets(), "page.mustache"))};
  write_file(file, frame.render(kainjow::mustache::object{{"title", printable_line(title_)},
                                                          {"body", body_}}));
}

void write_assets(const std::filesystem::path& folder) {
  for (const char* name : {"report.css", "report.js"}) {
    write_file(folder / name, embedded_text(web_assets(), name));
  }
}

}  // namespace clbench::report
