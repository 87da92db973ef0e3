#include "plans/trace/region.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "plans/trace/opencl.hpp"

namespace clbench::trace {
namespace {

Word channel_bytes(Word type) {
  switch (type) {
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
      return 1;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT:
      return 2;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
      return 4;
    default:
      return 0;
  }
}

Region box(const Arg& origin, const Arg& extent, Word unit, Word row_pitch, Word slice_pitch) {
  Region region{.width = saturated_product(extent.item(0).number, unit),
                .rows = extent.item(1).number,
                .slices = extent.item(2).number};
  region.row_pitch = row_pitch != 0 ? row_pitch : region.width;
  region.slice_pitch =
      slice_pitch != 0 ? slice_pitch : saturated_product(region.rows, region.row_pitch);
  region.offset =
      saturated_sum(saturated_sum(saturated_product(origin.item(0).number, unit),
                                  saturated_product(origin.item(1).number, region.row_pitch)),
                    saturated_product(origin.item(2).number, region.slice_pitch));
  return region;
}

}  // namespace

Word pixel_bytes_of(Word order, Word type) {
  switch (order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH:
      return channel_bytes(type);
    case CL_RG:
    case CL_RA:
      return 2 * channel_bytes(type);
    case CL_RGB:
    case CL_RGBx:
      if (type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555) return 2;
      return type == CL_UNORM_INT_101010 ? 4 : 0;
    case CL_RGBA:
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR:
    case CL_sRGBA:
    case CL_sBGRA:
      return type == CL_UNORM_INT_101010_2 ? 4 : 4 * channel_bytes(type);
    default:
      return 0;
  }
}

Word saturated_sum(Word a, Word b) { return a + b < a ? ~Word{0} : a + b; }

Word saturated_product(Word a, Word b) {
  Word product = 0;
  return __builtin_mul_overflow(a, b, &product) ? ~Word{0} : product;
}

Word Region::end() const {
  if (packed_size() == 0) return offset;
  return saturated_sum(saturated_sum(offset, width),
                       saturated_sum(saturated_product(rows - 1, row_pitch),
                                     saturated_product(slices - 1, slice_pitch)));
}

Region Region::simplified() const {
  const bool has_gaps = (rows > 1 && row_pitch != width) ||
                        (slices > 1 && slice_pitch != saturated_product(rows, width));
  return has_gaps && packed_size() != 0 ? *this : Region{offset, packed_size()};
}

Region Region::moved(Word distance) const {
  Region region = *this;
  region.offset = saturated_sum(offset, distance);
  return region;
}

bool overlap(const Region& a, const Region& b) {
  if (a.packed_size() == 0 || b.packed_size() == 0 || a.end() <= b.offset || b.end() <= a.offset)
    return false;
  for (Word i = 0, j = 0; i < a.row_count() && j < b.row_count();) {
    if (a.row_start(i) + a.width <= b.row_start(j)) {
      ++i;
    } else if (b.row_start(j) + b.width <= a.row_start(i)) {
      ++j;
    } else {
      return true;
    }
  }
  return false;
}

Bytes gathered(const std::uint8_t* memory, const Region& region) {
  Bytes packed(region.packed_size());
  for (Word row = 0; !packed.empty() && row < region.row_count(); ++row)
    std::memcpy(packed.data() + row * region.width, memory + region.row_start(row), region.width);
  return packed;
}

void scatter(std::span<const std::uint8_t> packed, std::uint8_t* memory, const Region& region) {
  const Word size = std::min<Word>(packed.size(), region.packed_size());
  for (Word row = 0, at = 0; at < size; ++row, at += region.width)
    std::memcpy(memory + region.row_start(row), packed.data() + at,
                std::min(region.width, size - at));
}

Region rectangle_of(const Call& call, std::string_view side) {
  const std::string name(side);
  return box(call[name + "_origin"], call["region"], 1, call[name + "_row_pitch"].number,
             call[name + "_slice_pitch"].number);
}

Region Image::region(const Arg& origin, const Arg& extent, Word given_row_pitch,
                     Word given_slice_pitch) const {
  // The layers of a 1-D array are a slice pitch apart.
  if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    return box(origin, extent, pixel_bytes,
               given_slice_pitch != 0 ? given_slice_pitch : given_row_pitch, 0);
  return box(origin, extent, pixel_bytes, given_row_pitch, given_slice_pitch);
}

Region Image::whole() const {
  return region({}, Arg::list({size[0], size[1], size[2]}), row_pitch, slice_pitch);
}

std::optional<Image> image_made_by(const Call& call) {
  const Arg& format = call["image_format"];
  if (!format.has_contents()) return std::nullopt;
  Image image{.order = format.item(0).number, .channel_type = format.item(1).number};
  image.pixel_bytes = pixel_bytes_of(image.order, image.channel_type);
  if (call.function == Function::clCreateImage2D || call.function == Function::clCreateImage3D) {
    const bool is_flat = call.function == Function::clCreateImage2D;
    image.type = is_flat ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
    image.size = {call["image_width"].number, call["image_height"].number,
                  is_flat ? 1 : call["image_depth"].number};
    image.row_pitch = call["image_row_pitch"].number;
    image.slice_pitch = call["image_slice_pitch"].number;
    return image;
  }
  const Arg& description = call["image_desc"];
  if (!description.has_contents()) return std::nullopt;
  const auto field = [&](std::size_t index) { return description.item(index).number; };
  image.type = field(0);
  image.size[0] = field(1);
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) image.size[1] = field(4);
  if (image.type == CL_MEM_OBJECT_IMAGE2D) image.size[1] = field(2);
  if (image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY) image.size = {field(1), field(2), field(4)};
  if (image.type == CL_MEM_OBJECT_IMAGE3D) image.size = {field(1), field(2), field(3)};
  image.row_pitch = field(5);
  image.slice_pitch = field(6);
  image.parent = description.item(9).object;
  return image;
}

Region host_region(const Call& call, std::size_t position, const Image* image) {
  const Prototype& prototype = call.prototype();
  if (prototype.parameters[position].length) return {0, call.length_of(position)};
  if (prototype.find("host_origin")) return rectangle_of(call, "host");
  if (const auto made = image_made_by(call)) return made->whole();
  if (image == nullptr) return {};
  return image->region({}, call["region"], call["row_pitch"].number, call["slice_pitch"].number);
}

}  // namespace clbench::trace
