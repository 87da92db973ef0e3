#include "plans/plan.hpp"

#include <algorithm>
#include <cmath>

#include "plans/host_type.hpp"
#include "support/overloaded.hpp"

namespace clbench {
namespace {

void repeat_pattern(const Bytes& pattern, Bytes& bytes) {
  std::size_t filled = std::min(pattern.size(), bytes.size());
  std::copy_n(pattern.begin(), filled, bytes.begin());
  while (filled > 0 && filled < bytes.size()) {
    const std::size_t more = std::min(filled, bytes.size() - filled);
    std::memcpy(bytes.data() + filled, bytes.data(), more);
    filled += more;
  }
}

template <class T>
void draw_values(Random random, std::span<std::uint8_t> bytes) {
  for (std::size_t i = 0; i < bytes.size() / sizeof(T); ++i) {
    const double number = random.low + (random.high - random.low) * random_fraction(random.seed, i);
    auto value = static_cast<T>(std::is_integral_v<T> ? std::floor(number) : number);
    if constexpr (std::is_integral_v<T>) {
      if (random.high - random.low == 0x1p64)
        value |= static_cast<T>(random_bits(random.seed, i) & 0x7ff);
    }
    std::memcpy(bytes.data() + i * sizeof(T), &value, sizeof(T));
  }
}

}  // namespace

BufferId Plan::add(Buffer buffer) {
  buffers.push_back(std::move(buffer));
  return BufferId{buffers.size() - 1};
}

const Buffer& Plan::buffer(BufferId id) const { return buffers.at(static_cast<std::size_t>(id)); }

std::optional<BufferId> Plan::find(std::string_view name) const {
  const auto found = std::ranges::find(buffers, name, &Buffer::name);
  if (found == buffers.end()) return std::nullopt;
  return BufferId{static_cast<std::size_t>(found - buffers.begin())};
}

Bytes initial_bytes(const Buffer& buffer) {
  if (const auto* snapshot = std::get_if<Snapshot>(&buffer.contents)) return memory_of(*snapshot);
  Bytes bytes(buffer.bytes, poison_byte);
  std::visit(Overloaded{[](Poison) {}, [](const Snapshot&) {},
                        [&](const Literal& literal) { repeat_pattern(literal.bytes, bytes); },
                        [&](const Random& random) {
                          with_host_type(random.type,
                                         [&]<class T>(T) { draw_values<T>(random, bytes); });
                        }},
             buffer.contents);
  return bytes;
}

std::optional<BufferId> buffer_of(const Argument& argument) {
  if (const auto* part = std::get_if<BufferPart>(&argument)) return part->buffer;
  const auto* id = std::get_if<BufferId>(&argument);
  return id == nullptr ? std::nullopt : std::optional(*id);
}

std::vector<Snapshot*> snapshots_in(Plan& plan) {
  std::vector<Snapshot*> snapshots;
  for (Buffer& buffer : plan.buffers) {
    if (auto* snapshot = std::get_if<Snapshot>(&buffer.contents)) snapshots.push_back(snapshot);
  }
  return snapshots;
}

}  // namespace clbench
