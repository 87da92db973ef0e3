#pragma once

#include <string>
#include <vector>

#include "results/report/document.hpp"

namespace clbench::report {

/// Numbers remarks that many rows share, so that each is printed once.
class Footnotes {
 public:
  /// "[1]", or "" for no text.
  std::string mark(const std::string& text);
  void add_to(Document& page) const;

 private:
  std::vector<std::string> texts_;
};

}  // namespace clbench::report
