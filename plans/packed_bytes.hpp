#pragma once

// How a packed plan holds bytes.

#include <string>

#include "plans/snapshot.hpp"
#include "results/result.hpp"
#include "support/json.hpp"

namespace clbench {

using Blobs = decltype(PackedPlan::blobs);

/// A JSON object of one field, which tells the kind of `value`.
Json tagged(const char* tag, Json value);

/// Hexadecimal digits or, for many bytes, the digest under which they are added to `blobs`.
Json bytes_json(const Bytes& bytes, Blobs& blobs);
Bytes bytes_from(const Json& in, const Blobs& blobs);

/// As bytes if it is long, or is not UTF-8, which is all that JSON holds.
Json text_json(const std::string& text, Blobs& blobs);
std::string text_from(const Json& in, const Blobs& blobs);

/// The digests. Such frames as it has are added to `blobs`, and taken from there.
Json snapshot_json(const Snapshot& snapshot, Blobs& blobs);
Snapshot snapshot_from(const Json& in, const Blobs& blobs);
std::string blob_name_of(const Chunk& chunk);

}  // namespace clbench
