#include "results/store/samples.hpp"

#include <bit>
#include <cstring>

namespace clbench::store {

static_assert(std::endian::native == std::endian::little && sizeof(float) == 4);

std::string packed_samples(const std::vector<RoundSamples>& rounds) {
  std::string bytes;
  for (const RoundSamples& round : rounds) {
    const auto count = static_cast<std::uint32_t>(round.size());
    bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
    bytes.append(chars_of(round));
  }
  return bytes;
}

std::vector<float> unpacked_floats(std::string_view bytes) {
  std::vector<float> floats(bytes.size() / sizeof(float));
  if (!floats.empty()) std::memcpy(floats.data(), bytes.data(), floats.size() * sizeof(float));
  return floats;
}

std::vector<RoundSamples> unpacked_samples(std::string_view bytes) {
  std::vector<RoundSamples> rounds;
  std::uint32_t count = 0;
  while (bytes.size() >= sizeof count) {
    std::memcpy(&count, bytes.data(), sizeof count);
    bytes.remove_prefix(sizeof count);
    const std::size_t size = count * sizeof(float);
    if (size > bytes.size()) break;
    rounds.push_back(unpacked_floats(bytes.substr(0, size)));
    bytes.remove_prefix(size);
  }
  return rounds;
}

}  // namespace clbench::store
