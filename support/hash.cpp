#include "support/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <random>

namespace clbench {

std::uint64_t hash64(std::string_view data) { return XXH3_64bits(data.data(), data.size()); }

std::string hash_text(std::string_view data) { return fmt::format("{:016x}", hash64(data)); }

std::string content_digest(std::string_view data) {
  const XXH128_hash_t hash = XXH3_128bits(data.data(), data.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string unique_key() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

}  // namespace clbench
