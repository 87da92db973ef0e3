#include "plans/snapshot.hpp"

#include <algorithm>
#include <map>
#include "support/compress.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace clbench {
namespace {

/// A frame holds the first byte of every four, then the second, and so on. Numbers that vary
/// smoothly then have long runs, without which floats hardly compress.
template <class Move>
void transpose(std::size_t bytes, Move move) {
  const std::size_t words = bytes / 4;
  for (std::size_t word = 0; word < words; ++word) {
    for (std::size_t lane = 0; lane < 4; ++lane) move(4 * word + lane, lane * words + word);
  }
  for (std::size_t at = 4 * words; at < bytes; ++at) move(at, at);
}

std::shared_ptr<const std::string> frame_of(std::span<const std::uint8_t> memory) {
  Bytes planes(memory.size());
  transpose(memory.size(),
            [to = planes.data(), from = memory.data()](std::size_t plain, std::size_t planar) {
              to[planar] = from[plain];
            });
  return std::make_shared<const std::string>(compressed(chars_of(planes)));
}

}  // namespace

Chunk chunk_of(std::span<const std::uint8_t> memory) {
  return {content_digest(chars_of(memory)), frame_of(memory)};
}

Snapshot snapshot_of(std::span<const std::uint8_t> memory,
                     const std::function<bool(const std::string&)>& is_kept) {
  Snapshot snapshot{memory.size()};
  std::map<std::string, std::shared_ptr<const std::string>> frames;
  for (std::size_t at = 0; at < memory.size(); at += chunk_bytes) {
    const auto piece = memory.subspan(at, std::min(chunk_bytes, memory.size() - at));
    const auto [known, is_new] = frames.try_emplace(content_digest(chars_of(piece)));
    if (is_new && !(is_kept && is_kept(known->first))) known->second = frame_of(piece);
    snapshot.chunks.push_back({known->first, known->second});
  }
  return snapshot;
}

Bytes memory_of(const Snapshot& snapshot, std::size_t chunk) {
  Bytes memory(std::min(chunk_bytes, snapshot.bytes - chunk * chunk_bytes));
  const auto& frame = snapshot.chunks.at(chunk).frame;
  const std::string planes = frame ? decompressed(*frame, chunk_bytes) : "";
  if (planes.size() != memory.size()) throw InputError("a part of a buffer's contents is missing");
  transpose(memory.size(),
            [to = memory.data(), from = planes.data()](std::size_t plain, std::size_t planar) {
              to[plain] = static_cast<std::uint8_t>(from[planar]);
            });
  return memory;
}

Bytes memory_of(const Snapshot& snapshot) {
  Bytes memory;
  memory.reserve(snapshot.bytes);
  Bytes piece;
  for (std::size_t chunk = 0; chunk < snapshot.chunks.size(); ++chunk) {
    if (chunk == 0 || chunk + 1 == snapshot.chunks.size() ||
        snapshot.chunks[chunk] != snapshot.chunks[chunk - 1])
      piece = memory_of(snapshot, chunk);
    memory.insert(memory.end(), piece.begin(), piece.end());
  }
  return memory;
}

}  // namespace clbench
