#include "harness/judge/model/contents.hpp"

#include <algorithm>
#include <cstring>

namespace clbench::model {
namespace {

/// Beyond this, bytes are taken to be unknown, so that no one call costs much.
constexpr Word most_pieces = 1 << 16;

Piece part_of(Piece piece, Word skipped, Word size) {
  piece.at += skipped;
  piece.size = size;
  return piece;
}

/// Decompresses only the chunks that are asked for, and each once in a row.
class SourceReader {
 public:
  /// The bytes from `at` to the end of their chunk.
  std::span<const std::uint8_t> from(const Source& source, Word at) {
    const Snapshot* snapshot = source.data.snapshot();
    if (snapshot == nullptr) return source.data.plain().subspan(at);
    if (snapshot != snapshot_ || at / chunk_bytes != index_) {
      snapshot_ = snapshot;
      index_ = at / chunk_bytes;
      chunk_ = memory_of(*snapshot, index_);
    }
    return std::span(chunk_).subspan(at % chunk_bytes);
  }

 private:
  const Snapshot* snapshot_ = nullptr;
  Word index_ = 0;
  Bytes chunk_;
};

/// Repeats the first `period` of `size` bytes.
void repeat(std::uint8_t* bytes, Word period, Word size) {
  for (Word done = period; done < size; done *= 2)
    std::memcpy(bytes + done, bytes, std::min(done, size - done));
}

}  // namespace

Prediction prediction_of(const Pieces& pieces) {
  if (std::none_of(pieces.begin(), pieces.end(), [](const Piece& p) { return p.source; }))
    return {};
  Word total = 0;
  for (const Piece& piece : pieces) total += piece.size;
  Prediction prediction{Bytes(total), Bytes(total)};
  SourceReader reader;
  Word start = 0;
  for (const Piece& piece : pieces) {
    std::uint8_t* bytes = prediction.bytes.data() + start;
    std::uint8_t* known = prediction.known.data() + start;
    start += piece.size;
    if (!piece.source) continue;
    const Word period = piece.source->data.size(), first = std::min(period, piece.size);
    for (Word done = 0; done < first;) {
      const Word at = (piece.at + done) % period;
      const auto run = reader.from(*piece.source, at);
      const Word size = std::min<Word>(run.size(), first - done);
      std::memcpy(bytes + done, run.data(), size);
      if (piece.source->known.empty()) {
        std::memset(known + done, 1, size);
      } else {
        std::memcpy(known + done, piece.source->known.data() + at, size);
      }
      done += size;
    }
    repeat(bytes, first, piece.size);
    repeat(known, first, piece.size);
  }
  return prediction;
}

Pieces Contents::read(const Region& given) const {
  const Region region = given.simplified();
  const Piece unknown{region.packed_size()};
  if (runs_.empty() || region.row_count() > most_pieces) return {unknown};
  Pieces pieces;
  for (Word row = 0; row < region.row_count(); ++row) {
    Word at = region.row_start(row);
    const Word end = at + region.width;
    auto run = runs_.upper_bound(at);
    if (run != runs_.begin()) --run;
    for (; run != runs_.end() && run->first < end; ++run) {
      const Word from = std::max(at, run->first), to = std::min(end, run->first + run->second.size);
      if (from >= to) continue;
      if (from > at) pieces.push_back({from - at});
      pieces.push_back(part_of(run->second, from - run->first, to - from));
      at = to;
      if (pieces.size() > 2 * most_pieces) return {unknown};
    }
    if (at < end) pieces.push_back({end - at});
  }
  return pieces;
}

void Contents::erase(Word start, Word end) {
  auto run = runs_.upper_bound(start);
  if (run != runs_.begin()) --run;
  while (run != runs_.end() && run->first < end) {
    const auto [first, piece] = *run;
    const Word last = first + piece.size;
    if (last <= start) {
      ++run;
      continue;
    }
    run = runs_.erase(run);
    if (first < start) runs_[first] = part_of(piece, 0, start - first);
    if (last > end) runs_[end] = part_of(piece, end - first, last - end);
  }
}

void Contents::write(const Region& given, const Pieces& pieces) {
  const Region region = given.simplified();
  if (region.packed_size() == 0) return;
  if (region.row_count() > most_pieces) return erase(region.offset, region.end());
  auto piece = pieces.begin();
  Word used = 0;
  for (Word row = 0; row < region.row_count(); ++row) {
    Word at = region.row_start(row);
    const Word end = at + region.width;
    erase(at, end);
    while (at < end && piece != pieces.end()) {
      const Word size = std::min(end - at, piece->size - used);
      if (piece->source && size > 0) runs_[at] = part_of(*piece, used, size);
      at += size;
      used += size;
      if (used < piece->size) continue;
      ++piece;
      used = 0;
    }
  }
}

}  // namespace clbench::model
