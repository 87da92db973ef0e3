#include "plans/image_format.hpp"

#include <CL/cl.h>
#include <map>

namespace clbench {

std::optional<PixelFormat> pixel_format_of(const ImageShape& image) {
  constexpr unsigned srgba = 0x10C1, sbgra = 0x10C2, abgr = 0x10C3;
  const std::map<unsigned, std::size_t> orders{
      {CL_R, 1},  {CL_A, 1},  {CL_INTENSITY, 1}, {CL_LUMINANCE, 1}, {CL_DEPTH, 1},
      {CL_RG, 2}, {CL_RA, 2}, {CL_RGBA, 4},      {CL_BGRA, 4},      {CL_ARGB, 4},
      {srgba, 4}, {sbgra, 4}, {abgr, 4}};
  const std::map<unsigned, Scalar> types{{CL_SNORM_INT8, Scalar::i8},
                                         {CL_SNORM_INT16, Scalar::i16},
                                         {CL_UNORM_INT8, Scalar::u8},
                                         {CL_UNORM_INT16, Scalar::u16},
                                         {CL_UNORM_SHORT_565, Scalar::u16},
                                         {CL_UNORM_SHORT_555, Scalar::u16},
                                         {CL_UNORM_INT_101010, Scalar::u32},
                                         {CL_SIGNED_INT8, Scalar::i8},
                                         {CL_SIGNED_INT16, Scalar::i16},
                                         {CL_SIGNED_INT32, Scalar::i32},
                                         {CL_UNSIGNED_INT8, Scalar::u8},
                                         {CL_UNSIGNED_INT16, Scalar::u16},
                                         {CL_UNSIGNED_INT32, Scalar::u32},
                                         {CL_HALF_FLOAT, Scalar::f16},
                                         {CL_FLOAT, Scalar::f32}};
  const unsigned type = image.channel_type;
  const bool packed = type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010;
  if (!types.contains(type) || !(packed || orders.contains(image.channel_order)))
    return std::nullopt;
  return PixelFormat{types.at(type),
                     size_of(types.at(type)) * (packed ? 1 : orders.at(image.channel_order)),
                     type <= CL_UNORM_INT_101010, packed};
}

}  // namespace clbench
