#include "plans/packed_bytes.hpp"

#include <boost/algorithm/hex.hpp>

#include <string>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench {

namespace {

constexpr std::size_t most_inline = 1024;

}  // namespace

Json tagged(const char* tag, Json value) { return Json::object({{tag, std::move(value)}}); }

Json bytes_json(const Bytes& bytes, Blobs& blobs) {
  if (bytes.size() > most_inline) {
    const std::string digest = content_digest(chars_of(bytes));
    blobs.try_emplace(digest, chars_of(bytes));
    return tagged("blob", digest);
  }
  std::string digits;
  boost::algorithm::hex_lower(bytes, std::back_inserter(digits));
  return digits;
}

Bytes bytes_from(const Json& in, const Blobs& blobs) {
  if (in.is_object()) return bytes_of_each(blobs.at(in.at("blob")));
  Bytes bytes;
  boost::algorithm::unhex(in.get_ref<const std::string&>(), std::back_inserter(bytes));
  return bytes;
}

Json text_json(const std::string& text, Blobs& blobs) {
  return text.size() <= most_inline && valid_utf8(text) == text
             ? Json(text)
             : tagged("bytes", bytes_json(bytes_of_each(text), blobs));
}

std::string text_from(const Json& in, const Blobs& blobs) {
  return in.is_string() ? in.get<std::string>()
                        : std::string(chars_of(bytes_from(in.at("bytes"), blobs)));
}

std::string blob_name_of(const Chunk& chunk) { return "chunk-" + chunk.digest; }

Json snapshot_json(const Snapshot& snapshot, Blobs& blobs) {
  Json digests = Json::array();
  for (const Chunk& chunk : snapshot.chunks) {
    digests.push_back(chunk.digest);
    if (chunk.frame) blobs.try_emplace(blob_name_of(chunk), *chunk.frame);
  }
  return {{"bytes", snapshot.bytes}, {"chunks", std::move(digests)}};
}

Snapshot snapshot_from(const Json& in, const Blobs& blobs) {
  Snapshot snapshot{in.at("bytes")};
  std::map<std::string, std::shared_ptr<const std::string>> frames;
  for (const Json& digest : in.at("chunks")) {
    Chunk& chunk = snapshot.chunks.emplace_back(Chunk{digest});
    auto& frame = frames[chunk.digest];
    if (const auto blob = blobs.find(blob_name_of(chunk)); !frame && blob != blobs.end())
      frame = std::make_shared<const std::string>(blob->second);
    chunk.frame = frame;
  }
  if (snapshot.chunks.size() !=
      snapshot.bytes / chunk_bytes + (snapshot.bytes % chunk_bytes == 0 ? 0 : 1))
    throw InputError("a snapshot's size does not match its chunks");
  return snapshot;
}

}  // namespace clbench
