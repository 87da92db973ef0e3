#include "support/hash.hpp"

#include <fmt/format.h>
#include <sys/random.h>
#include <xxhash.h>

#include <array>

#include "support/descriptor.hpp"

namespace clbench {

std::uint64_t hash64(std::string_view data) { return XXH3_64bits(data.data(), data.size()); }

std::string hash_text(std::string_view data) { return fmt::format("{:016x}", hash64(data)); }

std::string content_digest(std::string_view data) {
  const XXH128_hash_t hash = XXH3_128bits(data.data(), data.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string unique_key() {
  // Every result has a key, and std::random_device is far slower in some virtual machines.
  std::array<std::uint64_t, 2> bits{};
  checked(getentropy(bits.data(), sizeof bits), "getentropy");
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

}  // namespace clbench
