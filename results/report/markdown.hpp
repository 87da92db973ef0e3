#pragma once

#include <string>
#include <string_view>

namespace clbench::report {

/// Any bytes as one line that Markdown shows as it is, in a paragraph or a table's cell.
std::string markdown_text(std::string_view text);

/// Any bytes as a fenced block that nothing in them can close. It ends with a line feed.
std::string markdown_block(std::string_view text, std::string_view language = "");

}  // namespace clbench::report
