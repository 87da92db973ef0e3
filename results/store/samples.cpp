#include "results/store/samples.hpp"

#include <bit>
#include <cstring>

namespace clbench {

static_assert(std::endian::native == std::endian::little && sizeof(float) == 4);

std::string packed_samples(const std::vector<Round>& rounds) {
  std::string bytes;
  for (const Round& round : rounds) {
    const auto count = static_cast<std::uint32_t>(round.size());
    bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
    bytes.append(chars_of(round));
  }
  return bytes;
}

std::vector<Round> unpacked_samples(std::string_view bytes) {
  std::vector<Round> rounds;
  std::uint32_t count = 0;
  while (bytes.size() >= sizeof count) {
    std::memcpy(&count, bytes.data(), sizeof count);
    bytes.remove_prefix(sizeof count);
    const std::size_t size = count * sizeof(float);
    if (size > bytes.size()) break;
    Round& round = rounds.emplace_back(count);
    if (size > 0) std::memcpy(round.data(), bytes.data(), size);
    bytes.remove_prefix(size);
  }
  return rounds;
}

}  // namespace clbench
