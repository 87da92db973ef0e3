#include "harness/capture/calls/memory.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>
#include <stdexcept>
#include <string>
#include <system_error>

#include "plans/trace/native.hpp"
#include "support/hash.hpp"

namespace clbench::calls {
namespace {

/// Reads the chunk that starts at `start` of the packed rows. Returns false if it cannot.
bool read_chunk(Word address, const Region& region, Word start, bool is_fresh, Bytes& piece) {
  // The piece may be given the very memory that the program has freed, which must not look
  // unchanged.
  piece.resize(std::min<Word>(chunk_bytes, region.packed_size() - start), 0xa5);
  for (Word done = 0; done < piece.size();) {
    const Word row = (start + done) / region.width, column = (start + done) % region.width;
    const Word count = std::min(region.width - column, piece.size() - done);
    if (!copy_memory(address + region.row_start(row) + column,
                     std::span(piece).subspan(done, count),
                     is_fresh && region.row_start(row) + column == 0))
      return false;
    done += count;
  }
  return true;
}

/// Whether the region's new chunks are far beyond the room, as judged by compressing a few of them.
bool is_far_too_large(Word address, const Region& region, const Destination& destination) {
  constexpr Word stride = 7;
  const Word room = destination.log.room();
  if (region.packed_size() <= std::max(room, 2 * stride * chunk_bytes)) return false;
  std::set<std::string> digests;
  Bytes piece;
  Word estimate = 0;
  for (Word start = 0; start < region.packed_size(); start += chunk_bytes) {
    if (!read_chunk(address, region, start, false, piece)) return false;
    const std::string digest = content_digest(chars_of(piece));
    if (destination.writer.has_chunk(digest) || !digests.insert(digest).second ||
        digests.size() % stride != 0)
      continue;
    // The margin keeps one unusual chunk from deciding.
    estimate += stride * chunk_of(piece).frame->size();
    if (estimate > room + room / 2 + stride * chunk_bytes) return true;
  }
  return false;
}

}  // namespace

bool copy_memory(Word address, std::span<std::uint8_t> into, bool is_fresh) {
  constexpr Word page = 4096;
  if (into.empty()) return true;
  if (address < page) return false;
  if (is_fresh && address % page + into.size() <= page) {
    std::memcpy(into.data(), trace::pointer_of(address), into.size());
    return true;
  }
  const iovec to{into.data(), into.size()}, from{trace::pointer_of(address), into.size()};
  const int programs_errno = errno;
  const ssize_t count = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
  if (count < 0 && errno != EFAULT) throw std::system_error(errno, std::generic_category());
  errno = programs_errno;
  return count == static_cast<ssize_t>(into.size());
}

std::optional<trace::Data> read_memory(Word address, const Region& given, bool is_fresh,
                                       const Destination* destination) {
  const Region region = given.simplified();
  const Word size = region.packed_size();
  if (size > trace::max_data_bytes) return std::nullopt;
  Bytes piece;
  if (size <= trace::Data::most_plain) {
    if (!read_chunk(address, region, 0, is_fresh, piece)) return std::nullopt;
    return trace::Data(piece);
  }
  const auto refuse = [] { throw std::length_error("the trace has no room for these bytes"); };
  if (destination != nullptr && is_far_too_large(address, region, *destination)) refuse();
  std::set<std::string> digests;
  const auto is_kept = [&](const std::string& digest) {
    return destination == nullptr || destination->writer.has_chunk(digest) ||
           !digests.insert(digest).second;
  };
  Snapshot snapshot{size};
  Word stored = 0;
  for (Word start = 0; start < size; start += chunk_bytes) {
    if (!read_chunk(address, region, start, is_fresh, piece)) return std::nullopt;
    const Chunk& chunk = snapshot.chunks.emplace_back(snapshot_of(piece, is_kept).chunks.at(0));
    if (chunk.frame) stored += chunk.frame->size();
    if (destination != nullptr && stored > destination->log.room()) refuse();
  }
  return trace::Data(std::move(snapshot));
}

Word hash_of(const trace::Data& data) {
  if (data.snapshot() == nullptr) return hash64(chars_of(data.plain()));
  std::string digests;
  for (const Chunk& chunk : data.snapshot()->chunks) digests += chunk.digest;
  return hash64(digests);
}

}  // namespace clbench::calls
