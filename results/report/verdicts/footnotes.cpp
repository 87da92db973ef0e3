#include "results/report/verdicts/footnotes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clbench::report {

std::string Footnotes::mark(const std::string& text) {
  if (text.empty()) return "";
  auto found = std::ranges::find(texts_, text);
  if (found == texts_.end()) found = texts_.insert(found, text);
  return fmt::format("[{}]", found - texts_.begin() + 1);
}

void Footnotes::add_to(Document& page) const {
  for (std::size_t i = 0; i < texts_.size(); ++i)
    page.line(fmt::format("[{}] {}", i + 1, texts_[i]));
}

}  // namespace clbench::report
