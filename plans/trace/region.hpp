#pragma once

// Which bytes a call touches. Sizes come from programs and files, so the arithmetic saturates.

#include <optional>

#include "plans/trace/trace.hpp"

namespace clbench::trace {

Word saturated_sum(Word a, Word b);
Word saturated_product(Word a, Word b);

/// Rows of bytes, in slices. Its packed form is those rows with nothing between them.
struct Region {
  Word offset = 0;
  Word width = 0;
  Word rows = 1;
  Word slices = 1;
  Word row_pitch = 0;
  Word slice_pitch = 0;

  bool operator==(const Region&) const = default;
  Word packed_size() const { return saturated_product(width, row_count()); }
  Word row_count() const { return saturated_product(rows, slices); }
  /// Where the row of that index starts, counting through all slices.
  Word row_start(Word index) const {
    return offset + index / rows * slice_pitch + index % rows * row_pitch;
  }
  /// Just past its last byte.
  Word end() const;
  /// The same bytes in the same order, as one row if there are no gaps.
  Region simplified() const;
  Region moved(Word distance) const;
};

/// Whether they share a byte. Rows must be in rising order, as in every valid call.
bool overlap(const Region& a, const Region& b);

/// The region's bytes in `memory` as packed rows, and the reverse.
Bytes gathered(const std::uint8_t* memory, const Region& region);
void scatter(std::span<const std::uint8_t> packed, std::uint8_t* memory, const Region& region);

/// One side of a rectangular transfer. `side` starts its parameters' names: "buffer", "host", "src"
/// or "dst". Pitches of zero have their defaults.
Region rectangle_of(const Call& call, std::string_view side);

/// Drivers disagree on the size of a pixel with padding, such as CL_Rx, so for those it is 0.
Word pixel_bytes_of(Word order, Word type);

/// An image, as the call that creates it describes it.
struct Image {
  Word type = 0;
  Word order = 0;
  Word channel_type = 0;
  Word pixel_bytes = 0;  ///< 0 unless the specification has the format
  /// In the coordinates of origins and regions: the layers of a 1-D array are the second.
  std::array<Word, 3> size{1, 1, 1};
  Word row_pitch = 0;  ///< as given, so perhaps 0
  Word slice_pitch = 0;
  Object parent;  ///< the buffer or the image whose memory it shares

  /// The pixels `extent` from `origin`, in memory with these pitches. Zeros give packed rows.
  Region region(const Arg& origin, const Arg& extent, Word given_row_pitch,
                Word given_slice_pitch) const;
  /// All of it, with its own pitches.
  Region whole() const;
};

/// Nothing unless the call creates an image, and has a format and a description.
std::optional<Image> image_made_by(const Call& call);

/// The bytes that the memory argument at `position` covers, from where it points. `image` is the
/// one that the call reads or writes, if any.
Region host_region(const Call& call, std::size_t position, const Image* image);

}  // namespace clbench::trace
