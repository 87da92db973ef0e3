#include "harness/judge/reference/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include "plans/image_format.hpp"

namespace clbench::referee {
namespace {

bool is_signed_integer(Scalar type) {
  return type == Scalar::i8 || type == Scalar::i16 || type == Scalar::i32 || type == Scalar::i64;
}

Bits bits_at(const std::uint8_t* memory, Scalar type) {
  Bits bits = 0;
  std::memcpy(&bits, memory, size_of(type));
  return bits;
}

/// Small integers read as denormals, and random bits have every exponent.
bool looks_like(Scalar type, const Bytes& memory) {
  std::size_t ordinary = 0;
  std::size_t others = 0;
  Layout::of(type).for_each(0, memory.size(), [&](std::size_t at, Scalar) {
    const double size = std::abs(number_at(type, &memory[at]));
    if (size != 0) ++(size > 1e-12 && size < 1e12 ? ordinary : others);
  });
  return ordinary > 4 * others;
}

std::optional<PixelFormat> pixels_of(const Buffer& buffer) {
  return buffer.image ? pixel_format_of(*buffer.image) : std::nullopt;
}

}  // namespace

double value_of(Scalar type, Bits bits) {
  return number_at(type, reinterpret_cast<const std::uint8_t*>(&bits));
}

double distance(Scalar type, Bits a, Bits b) {
  if (a == b) return 0;
  if (!is_floating(type)) {
    const Bits sign = is_signed_integer(type) ? Bits{1} << (8 * size_of(type) - 1) : 0;
    return static_cast<double>(std::max(a ^ sign, b ^ sign) - std::min(a ^ sign, b ^ sign));
  }
  const double x = value_of(type, a);
  const double y = value_of(type, b);
  if (std::isnan(x) && std::isnan(y)) return 0;
  return std::isnan(x - y) ? std::numeric_limits<double>::infinity() : std::abs(x - y);
}

Bits NumberReader::at(std::size_t offset, Scalar type) {
  if (offset / chunk_bytes != chunk_) memory_ = memory_of(snapshot_, chunk_ = offset / chunk_bytes);
  return bits_at(&memory_[offset % chunk_bytes], type);
}

void for_each_unequal(const Layout& layout, const Snapshot& a, const Snapshot& b,
                      const std::function<void(std::size_t, Scalar, Bits, Bits)>& visit) {
  for (std::size_t chunk = 0; chunk < a.chunks.size(); ++chunk) {
    if (a.chunks[chunk] == b.chunks.at(chunk)) continue;
    const Bytes first = memory_of(a, chunk);
    const Bytes second = memory_of(b, chunk);
    layout.for_each(chunk * chunk_bytes, first.size(), [&](std::size_t at, Scalar type) {
      const Bits x = bits_at(first.data() + at, type);
      const Bits y = bits_at(second.data() + at, type);
      if (x != y) visit(chunk * chunk_bytes + at, type, x, y);
    });
  }
}

Snapshot contents_of(const Buffer& buffer) {
  const auto* snapshot = std::get_if<Snapshot>(&buffer.contents);
  return snapshot != nullptr ? *snapshot : snapshot_of(initial_bytes(buffer));
}

std::size_t buffer_of_argument(const Plan& plan, std::size_t argument) {
  return static_cast<std::size_t>(
      buffer_of(std::get<Launch>(plan.steps.back()).arguments.at(argument)).value());
}

std::vector<Layout> layouts_of(const Plan& plan, const Simulation& simulation) {
  std::vector<Layout> layouts(plan.buffers.size());
  const std::vector<Layout>& of_arguments = simulation.report.layouts;
  // The plugin describes a buffer at the first argument that points into it.
  for (std::size_t index = of_arguments.size(); index-- > 0;) {
    const auto id = buffer_of(std::get<Launch>(plan.steps.back()).arguments.at(index));
    if (!id || of_arguments[index].stride == 0) continue;
    Layout& layout = layouts.at(static_cast<std::size_t>(*id)) = of_arguments[index];
    const bool is_unsigned = index < simulation.parameter_types.size() &&
                             simulation.parameter_types[index].starts_with('u');
    for (Field& field : layout.fields) {
      if (is_unsigned && is_signed_integer(field.type))
        field.type = scalar_with_c_name("u" + std::string(c_name_of(field.type))).value();
    }
  }
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    if (const auto pixel = pixels_of(plan.buffers[i])) layouts[i] = Layout::of(pixel->channel);
  }
  return layouts;
}

std::vector<Layout> guessed_layouts(const Plan& plan, const std::vector<Snapshot>& outputs) {
  std::vector<Layout> layouts;
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    const auto pixel = pixels_of(plan.buffers[i]);
    const Bytes memory = outputs.at(i).chunks.empty() ? Bytes{} : memory_of(outputs[i], 0);
    layouts.push_back(Layout::of(pixel                             ? pixel->channel
                                 : looks_like(Scalar::f32, memory) ? Scalar::f32
                                 : looks_like(Scalar::f64, memory) ? Scalar::f64
                                 : plan.buffers[i].bytes % 4 == 0  ? Scalar::i32
                                                                   : Scalar::u8));
  }
  return layouts;
}

ExpectedSnapshot rounding_on_write(const Buffer& buffer) {
  const auto pixel = pixels_of(buffer);
  // OpenCL 3.0, section 8.3.1.1: a write may be off by 0.6, so two may differ by one.
  if (pixel && pixel->normalized) return {.absolute = pixel->packed ? 0x1p32 : 1};
  // Section 8.3.3: a denormal float may be flushed.
  if (pixel && pixel->channel == Scalar::f32)
    return {.absolute = std::numeric_limits<float>::min()};
  // Section 8.3.2: a half may be rounded to nearest or towards zero.
  return {.ulps = pixel && pixel->channel == Scalar::f16 ? 1.0 : 0.0};
}

}  // namespace clbench::referee
