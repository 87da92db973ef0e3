#pragma once

// How a packed plan holds bytes.

#include <string>

#include "results/result.hpp"
#include "support/json.hpp"

namespace clbench {

using Blobs = decltype(PackedPlan::blobs);

/// A JSON object of one field, which tells the kind of `value`.
Json tagged(const char* tag, Json value);

/// Hexadecimal digits or, for many bytes, the digest under which they are added to `blobs`.
Json bytes_json(const Bytes& bytes, Blobs& blobs);
Bytes bytes_from(const Json& in, const Blobs& blobs);

/// JSON holds only UTF-8, but a user's text may be in any encoding.
Json text_json(const std::string& text, Blobs& blobs);
std::string text_from(const Json& in, const Blobs& blobs);

}  // namespace clbench
