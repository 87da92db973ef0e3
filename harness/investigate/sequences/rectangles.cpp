// The commands that take a rectangle of a buffer.

#include <algorithm>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"

namespace clbench::sequences {
namespace {

using trace::Region;

/// The parameters of one side of a transfer.
struct SideNames {
  std::string_view origin, row_pitch, slice_pitch;
};

/// Chooses a rectangle that leaves room in `bytes` for pitches and for a second one.
Region rectangle_within(Generator& generator, Word bytes) {
  Chooser& choose = generator.choose;
  const Word rows = choose.number("rows", 2, 5) - choose.number("fewer rows", 0, 1);
  const Word slices = choose.number("slices", 1, 3);
  const Word widest = std::max<Word>(bytes / (4 * (rows + 1) * slices), 1);
  return {.width = choose.number("width", widest, 1), .rows = rows, .slices = slices};
}

/// Chooses the pitches and the origin of the rectangle in `bytes`, from the row `first_row` on.
/// Sides with the same `pitches` get the same ones. Returns the row after the rectangle's last.
Word add_side(Generator& generator, Region region, Word bytes, const SideNames& names,
              const std::string& pitches, Args& args, Word first_row = 0) {
  Chooser& choose = generator.choose;
  // 0 leaves a pitch to its default, and 1 gives the same pitch explicitly.
  const Word row_gap = choose.number(pitches + " row", 0, region.width + 1, " with a pitch");
  const Word slice_gap = choose.number(pitches + " slice", 0, 2, " with a pitch");
  region.row_pitch = region.width + std::max<Word>(row_gap, 1) - 1;
  const Word slice_rows = region.rows + std::max<Word>(slice_gap, 1) - 1;
  region.slice_pitch = region.row_pitch * slice_rows;
  require(region.end() + first_row * region.row_pitch <= bytes);
  const Word room = bytes - region.end();
  const std::string origin(names.origin);
  const Word row =
      choose.number(origin + " row", first_row, room / region.row_pitch, " at an offset");
  const Word column = choose.number(
      origin + " column", 0,
      std::min(room - row * region.row_pitch, region.row_pitch - region.width), " at an offset");
  const Word slice = choose.number(origin + " slice", 0, row / slice_rows);
  args.emplace_back(names.origin, Arg::list({column, row - slice * slice_rows, slice}));
  args.emplace_back(names.row_pitch, row_gap == 0 ? 0 : region.row_pitch);
  args.emplace_back(names.slice_pitch, slice_gap == 0 ? 0 : region.slice_pitch);
  return row + (region.slices - 1) * slice_rows + region.rows;
}

Arg extent_of(const Region& region) {
  return Arg::list({region.width, region.rows, region.slices});
}

void transfer_rectangle(Generator& generator, Function function) {
  generator.about(function);
  const Object buffer = some_buffer(generator, "buffer");
  const Word bytes = generator.memory(buffer).size;
  const Region region = rectangle_within(generator, bytes);
  Args args{
      {"buffer", buffer},
      {"region", extent_of(region)},
      {"ptr", generator.host(function == clEnqueueWriteBufferRect ? region.packed_size() : 0)}};
  add_side(generator, region, bytes, {"buffer_origin", "buffer_row_pitch", "buffer_slice_pitch"},
           "buffer", args);
  add_side(generator, region, bytes, {"host_origin", "host_row_pitch", "host_slice_pitch"}, "host",
           args);
  enqueue(generator, function, args);
}

}  // namespace

void write_rectangle(Generator& generator) {
  transfer_rectangle(generator, clEnqueueWriteBufferRect);
}

void read_rectangle(Generator& generator) {
  transfer_rectangle(generator, clEnqueueReadBufferRect);
}

void copy_rectangle(Generator& generator) {
  generator.about(clEnqueueCopyBufferRect);
  const Object source = some_buffer(generator, "buffer");
  const Word bytes = generator.memory(source).size;
  Object target = some_buffer(generator, "target");
  const bool is_within = target == source && generator.choose.flag(" within one object", 1);
  if (target == source && !is_within) target = plain_buffer(generator, bytes);
  const Word room = generator.memory(target).size;
  const Region region = rectangle_within(generator, std::min(bytes, room));
  SideNames first{"src_origin", "src_row_pitch", "src_slice_pitch"};
  SideNames second{"dst_origin", "dst_row_pitch", "dst_slice_pitch"};
  if (is_within && generator.choose.number("backwards", 0, 1) != 0) std::swap(first, second);
  Args args{{"src_buffer", source}, {"dst_buffer", target}, {"region", extent_of(region)}};
  const Word next_row =
      add_side(generator, region, is_within ? bytes / 2 : bytes, first, "source", args);
  // Within one buffer the second rectangle follows the first, or may lie in its gaps.
  const bool follows = is_within && generator.choose.number("interleaved", 0, 1) == 0;
  add_side(generator, region, room, second, is_within ? "source" : "target", args,
           follows ? next_row : 0);
  enqueue(generator, clEnqueueCopyBufferRect, args);
}

}  // namespace clbench::sequences
