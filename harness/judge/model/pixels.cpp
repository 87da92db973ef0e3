#include "plans/trace/opencl.hpp"

#include "harness/judge/model/pixels.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

namespace clbench::model {
namespace {

/// The least and the greatest bits that a channel may get. They are equal or adjacent.
using ChannelRange = std::optional<std::pair<std::int64_t, std::int64_t>>;

/// OpenCL C allows an error of 0.6 of a step, and the embedded profile rounding towards zero.
ChannelRange normalized_channel(float value, double steps, bool is_signed, bool embedded) {
  if (std::isnan(value) || (is_signed && value < -1)) return std::nullopt;
  const double exact = std::clamp<double>(value, is_signed ? -1 : 0, 1) * steps;
  // The product is rounded to a float before it is rounded to an integer.
  const double error = (embedded ? 1 : 0.6) + steps * 0x1p-23;
  const auto low = static_cast<std::int64_t>(std::ceil(exact - error));
  const auto high = static_cast<std::int64_t>(std::floor(exact + error));
  return high - low > 1 ? ChannelRange() : std::pair(low, high);
}

ChannelRange converted_channel(Word type, std::uint32_t bits, bool embedded) {
  const auto real = std::bit_cast<float>(bits);
  const auto saturated = [](std::int64_t value, std::int64_t low, std::int64_t high) {
    return std::pair(std::clamp(value, low, high), std::clamp(value, low, high));
  };
  const std::int64_t as_signed = std::bit_cast<std::int32_t>(bits), as_unsigned = bits;
  switch (type) {
    case CL_UNORM_INT8:
      return normalized_channel(real, 255, false, embedded);
    case CL_UNORM_INT16:
      return normalized_channel(real, 65535, false, embedded);
    case CL_SNORM_INT8:
      return normalized_channel(real, 127, true, embedded);
    case CL_SNORM_INT16:
      return normalized_channel(real, 32767, true, embedded);
    case CL_SIGNED_INT8:
      return saturated(as_signed, -128, 127);
    case CL_SIGNED_INT16:
      return saturated(as_signed, -32768, 32767);
    case CL_UNSIGNED_INT8:
      return saturated(as_unsigned, 0, 255);
    case CL_UNSIGNED_INT16:
      return saturated(as_unsigned, 0, 65535);
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
      return std::pair(as_unsigned, as_unsigned);
    case CL_FLOAT:
      // NaNs may change, and denormal numbers may be flushed to zero.
      if (std::isnan(real) || std::fpclassify(real) == FP_SUBNORMAL) return std::nullopt;
      return std::pair(as_unsigned, as_unsigned);
    case CL_HALF_FLOAT:
      if (std::isnan(real) || (real != 0 && std::abs(real) < 0x1p-14F)) return std::nullopt;
      return std::pair<std::int64_t, std::int64_t>(cl_half_from_float(real, CL_HALF_RTZ),
                                                   cl_half_from_float(real, CL_HALF_RTE));
    default:
      return std::nullopt;
  }
}

/// For each channel in memory, which of red, green, blue and alpha it holds.
std::vector<std::size_t> components_of(Word order) {
  switch (order) {
    case CL_R:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH:
      return {0};
    case CL_A:
      return {3};
    case CL_RG:
      return {0, 1};
    case CL_RA:
      return {0, 3};
    case CL_RGBA:
      return {0, 1, 2, 3};
    case CL_BGRA:
      return {2, 1, 0, 3};
    case CL_ARGB:
      return {3, 0, 1, 2};
    case CL_ABGR:
      return {3, 2, 1, 0};
    default:
      return {};
  }
}

}  // namespace

std::shared_ptr<const Source> filled_pixel(const trace::Image& image, const Bytes& colour,
                                           bool embedded_profile) {
  const auto components = components_of(image.order);
  std::array<std::uint32_t, 4> given{};
  if (components.empty() || image.pixel_bytes == 0 || colour.size() != sizeof given) return nullptr;
  std::memcpy(given.data(), colour.data(), sizeof given);
  Bytes bytes, known;
  for (const std::size_t component : components) {
    const auto range = converted_channel(image.channel_type, given.at(component), embedded_profile);
    for (Word shift = 0; shift < 8 * image.pixel_bytes / components.size(); shift += 8) {
      bytes.push_back(range ? static_cast<std::uint8_t>(range->first >> shift) : 0);
      known.push_back(range && static_cast<std::uint8_t>(range->second >> shift) == bytes.back());
    }
  }
  return std::make_shared<const Source>(Source{trace::Data(bytes), known});
}

}  // namespace clbench::model
