#pragma once

#include <span>
#include <string_view>

namespace clbench {

/// A text file that the build compiled in (see `clbench_embed` in cmake/targets.cmake).
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// The text of the file called `name`. Throws std::out_of_range if there is none.
std::string_view embedded_text(std::span<const EmbeddedFile> files, std::string_view name);

}  // namespace clbench
