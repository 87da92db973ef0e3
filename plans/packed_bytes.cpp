#include "plans/packed_bytes.hpp"

#include <boost/algorithm/hex.hpp>

#include <string>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench {

Json tagged(const char* tag, Json value) { return Json::object({{tag, std::move(value)}}); }

Json bytes_json(const Bytes& bytes, Blobs& blobs) {
  constexpr std::size_t most_inline = 1024;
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
  return valid_utf8(text) == text ? Json(text)
                                  : tagged("bytes", bytes_json(bytes_of_each(text), blobs));
}

std::string text_from(const Json& in, const Blobs& blobs) {
  return in.is_string() ? in.get<std::string>()
                        : std::string(chars_of(bytes_from(in.at("bytes"), blobs)));
}

}  // namespace clbench
