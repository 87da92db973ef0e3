#include "support/embedded.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace clbench {

std::string_view embedded_text(std::span<const EmbeddedFile> files, std::string_view name) {
  const auto found = std::ranges::find(files, name, &EmbeddedFile::name);
  if (found == files.end()) throw std::out_of_range("no embedded file " + std::string(name));
  return found->text;
}

}  // namespace clbench
