#include "harness/judge/oclgrind/images.hpp"

#include <array>
#include <cfloat>
#include <cmath>
#include <cstring>
#include "harness/judge/oclgrind/error_bounds.hpp"

namespace clbench::simulator {
namespace {

/// The arguments of a call of read_image or write_image.
struct ImageAccess {
  explicit ImageAccess(const Executed& call)
      : has_sampler(call.builtin.name.starts_with("read") && call.operand_count() > 2),
        coordinates(call.operand(has_sampler ? 2 : 1)),
        has_real_coordinates(is_real(LLVMGetOperand(call.instruction, has_sampler ? 2 : 1))) {
    std::memcpy(static_cast<void*>(&image), call.operand(0).data, sizeof(void*));
    if (!has_sampler) return;
    // Oclgrind passes a sampler as a pointer to LLVM's constant.
    std::memcpy(static_cast<void*>(&constant), call.operand(1).data, sizeof(void*));
    sampler = LLVMConstIntGetZExtValue(constant);
  }

  bool filters() const { return (sampler & CLK_FILTER_LINEAR) != 0; }
  bool is_normalized() const { return (sampler & CLK_NORMALIZED_COORDS_TRUE) != 0; }
  bool has_no_addressing() const { return (sampler & CLK_ADDRESS_MASK) == CLK_ADDRESS_NONE; }

  /// The layer of an array is no axis.
  unsigned axes() const {
    const cl_mem_object_type type = image->desc.image_type;
    if (type == CL_MEM_OBJECT_IMAGE3D) return 3;
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 2 : 1;
  }
  double pixels(unsigned axis) const {
    const cl_image_desc& shape = image->desc;
    return static_cast<double>(
        std::array{shape.image_width, shape.image_height, shape.image_depth}.at(axis));
  }
  /// Returns the length of one pixel in the units of the coordinates.
  double pixel_length(unsigned axis) const { return is_normalized() ? 1 / pixels(axis) : 1; }

  const oclgrind::Image* image = nullptr;
  bool has_sampler;
  const void* constant = nullptr;
  std::uint64_t sampler = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  TypedValue coordinates;
  bool has_real_coordinates;
};

/// Returns the step between the values of a normalised channel, or 0 for any other channel.
double channel_step(cl_channel_type type) {
  switch (type) {
    case CL_UNORM_INT8:
      return 1.0 / 255;
    case CL_SNORM_INT8:
      return 1.0 / 127;
    case CL_UNORM_INT16:
      return 1.0 / 65535;
    case CL_SNORM_INT16:
      return 1.0 / 32767;
    default:
      return 0;
  }
}

}  // namespace

void correct_image_read(const Executed& call) {
  const ImageAccess access(call);
  if (!access.filters() || !access.has_no_addressing()) return;
  const SavedOperand saved(call.operand(1));
  const void* clamping =
      LLVMConstInt(LLVMTypeOf(access.constant), access.sampler | CLK_ADDRESS_CLAMP_TO_EDGE, 0);
  std::memcpy(call.operand(1).data, static_cast<const void*>(&clamping), sizeof(void*));
  call.run_again();
}

const char* undefined_image_access(const Executed& call) {
  const ImageAccess access(call);
  const std::uint64_t addressing = access.sampler & CLK_ADDRESS_MASK;
  const bool repeats =
      addressing == CLK_ADDRESS_REPEAT || addressing == CLK_ADDRESS_MIRRORED_REPEAT;
  if ((!access.has_real_coordinates && (access.filters() || access.is_normalized())) ||
      (repeats && !access.is_normalized()) ||
      (access.filters() && call.builtin.name != "read_imagef"))
    return "reads an image with a sampler that does not suit the call";
  for (unsigned axis = 0; axis < access.axes(); ++axis) {
    const double place = access.has_real_coordinates
                             ? access.coordinates.getFloat(axis) / access.pixel_length(axis)
                             : static_cast<double>(access.coordinates.getSInt(axis));
    if (!std::isfinite(place)) return "reads an image at a coordinate that is not finite";
    const bool inside = access.filters() ? place >= 0.5 && place <= access.pixels(axis) - 0.5
                                         : place >= 0 && place < access.pixels(axis);
    if (inside || !access.has_no_addressing()) continue;
    return call.builtin.name.starts_with("read") ? "reads outside an image, with no addressing mode"
                                                 : "writes outside an image";
  }
  return nullptr;
}

bool perturb_image_read(const Executed& call, const std::function<double()>& random) {
  ImageAccess access(call);
  const bool is_approximate =
      access.has_real_coordinates && (access.filters() || access.is_normalized());
  if (is_approximate) {
    // The specification states no precision. Hardware places a sample to a 256th of a pixel.
    const SavedOperand saved(access.coordinates);
    for (unsigned axis = 0; axis < access.axes(); ++axis) {
      const double place = access.coordinates.getFloat(axis);
      access.coordinates.setFloat(
          place + random() * (access.pixel_length(axis) / 256 + 4 * ulp_of(place, 4)), axis);
    }
    call.run_again();
    correct_image_read(call);
  }
  if (call.builtin.name != "read_imagef") return is_approximate;
  const cl_channel_type type = access.image->format.image_channel_data_type;
  const double step = channel_step(type);
  for (unsigned lane = 0; lane < call.result.num; ++lane) {
    const double value = call.result.getFloat(lane);
    // A conversion is within 1.5 ulp, and exact at 0 and 1. A filter may work in the channel's
    // type.
    double error = step > 0 && value != std::trunc(value) ? 8 * ulp_of(value, 4) : 0;
    if (std::abs(value) < FLT_MIN) error += std::abs(value);  // A sampler may flush a denormal.
    if (access.filters())
      error += step / 2 + std::abs(value) * (type == CL_HALF_FLOAT ? 0x1p-11 : 0x1p-19);
    if (std::isfinite(value)) call.result.setFloat(value + random() * error, lane);
  }
  return true;
}

}  // namespace clbench::simulator
