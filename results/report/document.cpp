#include "results/report/document.hpp"

#include "results/report/markdown.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace clbench::report {
namespace {

void print_text_part(std::ostream& out, const Document::Part& part, bool colour) {
  std::visit(Overloaded{[&](const Document::Heading& heading) {
                          const std::string text = printable_line(heading.text);
                          out << (colour ? "\x1b[1m" + text + "\x1b[0m" : text) << '\n';
                        },
                        [&](const Document::Line& line) {
                          for (const Cell& piece : line)
                            out << toned(piece.text, piece.tone, colour);
                          out << '\n';
                        },
                        [&](const Table& table) { table.print_text(out, colour); },
                        [&](const Document::Block& block) {
                          const std::string text = printable(block.text);
                          for (const auto row : split(text, "\n")) out << "    " << row << '\n';
                        }},
             part);
}

void print_markdown_part(std::ostream& out, const Document::Part& part) {
  std::visit(Overloaded{[&](const Document::Heading& heading) {
                          out << "### " << markdown_text(heading.text) << '\n';
                        },
                        [&](const Document::Line& line) {
                          for (const Cell& piece : line) out << markdown_text(piece.text);
                          out << '\n';
                        },
                        [&](const Table& table) { table.print_markdown(out); },
                        [&](const Document::Block& block) { out << markdown_block(block.text); }},
             part);
}

}  // namespace

void Document::table(Table table, std::string heading) {
  if (table.empty()) return;
  if (!heading.empty()) this->heading(std::move(heading));
  parts_.emplace_back(std::move(table));
}

void Document::block(std::string text, std::string heading) {
  if (trimmed(text).empty()) return;
  if (!heading.empty()) this->heading(std::move(heading));
  parts_.emplace_back(Block{std::move(text)});
}

void Document::append(const Document& other) {
  parts_.insert(parts_.end(), other.parts_.begin(), other.parts_.end());
}

void Document::print(std::ostream& out, std::string_view format, bool colour) const {
  const bool markdown = format == "markdown";
  const Part* last = nullptr;
  for (const Part& part : parts_) {
    const bool follows_on =
        last != nullptr && !std::holds_alternative<Heading>(part) &&
        (std::holds_alternative<Heading>(*last) ||
         (std::holds_alternative<Line>(*last) && std::holds_alternative<Line>(part)));
    if (last != nullptr && (markdown || !follows_on)) out << '\n';
    markdown ? print_markdown_part(out, part) : print_text_part(out, part, colour);
    last = &part;
  }
}

}  // namespace clbench::report
