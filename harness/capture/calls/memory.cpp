#include "harness/capture/calls/memory.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "plans/trace/native.hpp"
#include "support/hash.hpp"

namespace clbench::calls {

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
                                       const trace::StreamWriter* writer) {
  const Region region = given.simplified();
  const Word size = region.packed_size();
  if (size > trace::max_data_bytes) return std::nullopt;
  Bytes piece;
  Snapshot snapshot{size};
  for (Word start = 0; start < size; start += chunk_bytes) {
    // The piece may be given the very memory that the program has freed, which must not look
    // unchanged.
    piece.resize(std::min<Word>(chunk_bytes, size - start), 0xa5);
    for (Word done = 0; done < piece.size();) {
      const Word row = (start + done) / region.width, column = (start + done) % region.width;
      const Word count = std::min(region.width - column, piece.size() - done);
      if (!copy_memory(address + region.row_start(row) + column,
                       std::span(piece).subspan(done, count),
                       is_fresh && region.row_start(row) + column == 0))
        return std::nullopt;
      done += count;
    }
    if (size <= trace::Data::most_plain) break;
    const auto is_kept = [&](const std::string& digest) {
      return writer == nullptr || writer->has_chunk(digest) ||
             (start > 0 && snapshot.chunks.back().digest == digest);
    };
    snapshot.chunks.push_back(snapshot_of(piece, is_kept).chunks.at(0));
  }
  return size <= trace::Data::most_plain ? trace::Data(piece) : trace::Data(std::move(snapshot));
}

Word hash_of(const trace::Data& data) {
  if (data.snapshot() == nullptr) return hash64(chars_of(data.plain()));
  std::string digests;
  for (const Chunk& chunk : data.snapshot()->chunks) digests += chunk.digest;
  return hash64(digests);
}

}  // namespace clbench::calls
