#include "results/report/web/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <kainjow/mustache.hpp>

#include "results/report/web/local_paths.hpp"
#include "support/embedded.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace clbench::report {

std::span<const EmbeddedFile> web_assets();

namespace {

/// Messages set commands and names between backticks, and a page has a font for those.
std::string with_code_spans(std::string markup) {
  for (std::size_t open = markup.find('`'); open != std::string::npos;
       open = markup.find('`', open + 1)) {
    const std::size_t close = markup.find('`', open + 1);
    if (close == std::string::npos) break;
    const std::string code = markup.substr(open + 1, close - open - 1);
    // An assertion's message opens with a backtick and closes with an apostrophe.
    if (trimmed(code).empty() || code.find("&apos;") != std::string::npos) continue;
    markup.replace(open, code.size() + 2, "<code>" + code + "</code>");
  }
  return markup;
}

}  // namespace

std::string html_text(std::string_view text) {
  return kainjow::mustache::html_escape(without_local_paths(printable(text)));
}

Html small_print(const Cell& cell) {
  return {cell.text.empty() ? "" : fmt::format("<small>{}</small>", html_of(cell).markup)};
}

Html search_terms(const std::vector<std::string>& terms) {
  return {fmt::format(R"(<i data-terms="{}"></i>)",
                      html_text(fmt::format("{}", fmt::join(terms, " "))))};
}

Html html_of(const Cell& cell) {
  constexpr std::array classes = {"", "good", "bad", "warning", "faint"};
  std::string markup = with_code_spans(html_text(cell.text));
  if (cell.tone != Tone::plain && !markup.empty()) {
    markup = fmt::format(R"(<span class="{}">{}</span>)",
                         classes.at(static_cast<std::size_t>(cell.tone)), markup);
  }
  if (cell.link.empty()) return {markup};
  return {fmt::format(R"(<a href="{}">{}</a>)", html_text(cell.link), markup)};
}

Html html_of(const Table& table, const CellAdditions& additions) {
  if (table.empty()) return {};
  const std::vector<std::size_t> used = table.used_columns();
  const auto element = [&](const char* tag, std::size_t column, const std::string& content) {
    const bool right = table.columns()[column].align == Align::right;
    return fmt::format("<{0}{1}>{2}</{0}>", tag, right ? R"( class="right")" : "", content);
  };
  std::string markup = "<table><thead><tr>";
  for (const std::size_t i : used)
    markup += element("th", i, html_text(table.columns()[i].heading));
  markup += "</tr></thead><tbody>\n";
  for (std::size_t row = 0; row < table.rows().size(); ++row) {
    markup += "<tr>";
    for (const std::size_t i : used) {
      const auto addition = additions.find({row, i});
      markup += element("td", i,
                        html_of(table.rows()[row][i]).markup +
                            (addition == additions.end() ? "" : addition->second.markup));
    }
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
      R"(<form class="filter" autocomplete="off"><label>Rows with <input name="words" type="search" placeholder="case, driver, signature or glob"></label>)";
  if (!columns.empty()) {
    body_ += R"(<label>Driver <select name="column"><option>all</option>)";
    for (const std::string& column : columns)
      body_ += fmt::format("<option>{}</option>", html_text(column));
    body_ += "</select></label>";
  }
  body_ +=
      R"(<label><input name="trouble" type="checkbox"> Only trouble</label><output name="count"></output></form>)";
}

void WebPage::write(OutputFolder& folder, const std::string& name) const {
  kainjow::mustache::mustache frame{std::string(embedded_text(web_assets(), "page.mustache"))};
  folder.write(name, frame.render(kainjow::mustache::object{
                         {"title", without_local_paths(printable_line(title_))}, {"body", body_}}));
}

void write_assets(OutputFolder& folder) {
  for (const char* name : {"report.css", "report.js"}) {
    folder.write(name, embedded_text(web_assets(), name));
  }
}

}  // namespace clbench::report
