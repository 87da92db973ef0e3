#pragma once

#include <string>
#include <string_view>

#include "plans/trace/trace.hpp"

namespace clbench::trace {

/// Reads what listing_of() writes. A line that starts with // is a comment. Throws InputError,
/// which starts with `file` and the line.
Trace parse_listing(std::string_view text, const std::string& file);

}  // namespace clbench::trace
