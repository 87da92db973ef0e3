#include "workloads/piglit/image_formats.hpp"

#include <CL/cl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace clbench::workloads::piglit {
namespace {

constexpr std::size_t max_image_side = 1 << 16;

struct Constant {
  std::string_view name;
  unsigned value = 0;
  std::size_t size = 0;  ///< an order's channels, or a channel's bytes
};

constexpr Constant channel_orders[] = {{"R", CL_R, 1},
                                       {"A", CL_A, 1},
                                       {"INTENSITY", CL_INTENSITY, 1},
                                       {"LUMINANCE", CL_LUMINANCE, 1},
                                       {"RG", CL_RG, 2},
                                       {"RA", CL_RA, 2},
                                       {"Rx", CL_Rx, 2},
                                       {"RGx", CL_RGx, 3},
                                       {"RGBA", CL_RGBA, 4},
                                       {"BGRA", CL_BGRA, 4},
                                       {"ARGB", CL_ARGB, 4},
                                       // These take only the packed types, one value a pixel.
                                       {"RGB", CL_RGB, 1},
                                       {"RGBx", CL_RGBx, 1}};

constexpr Constant channel_types[] = {{"SNORM_INT8", CL_SNORM_INT8, 1},
                                      {"SNORM_INT16", CL_SNORM_INT16, 2},
                                      {"UNORM_INT8", CL_UNORM_INT8, 1},
                                      {"UNORM_INT16", CL_UNORM_INT16, 2},
                                      {"UNORM_SHORT_565", CL_UNORM_SHORT_565, 2},
                                      {"UNORM_SHORT_555", CL_UNORM_SHORT_555, 2},
                                      {"UNORM_INT_101010", CL_UNORM_INT_101010, 4},
                                      {"SIGNED_INT8", CL_SIGNED_INT8, 1},
                                      {"SIGNED_INT16", CL_SIGNED_INT16, 2},
                                      {"SIGNED_INT32", CL_SIGNED_INT32, 4},
                                      {"UNSIGNED_INT8", CL_UNSIGNED_INT8, 1},
                                      {"UNSIGNED_INT16", CL_UNSIGNED_INT16, 2},
                                      {"UNSIGNED_INT32", CL_UNSIGNED_INT32, 4},
                                      {"HALF_FLOAT", CL_HALF_FLOAT, 2},
                                      {"FLOAT", CL_FLOAT, 4}};

constexpr Constant image_types[] = {{"2d", CL_MEM_OBJECT_IMAGE2D},
                                    {"1d", CL_MEM_OBJECT_IMAGE1D},
                                    {"3d", CL_MEM_OBJECT_IMAGE3D},
                                    {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY},
                                    {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY}};

constexpr Constant addressing_modes[] = {{"NONE", CL_ADDRESS_NONE},
                                         {"CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE},
                                         {"CLAMP", CL_ADDRESS_CLAMP},
                                         {"REPEAT", CL_ADDRESS_REPEAT},
                                         {"MIRRORED_REPEAT", CL_ADDRESS_MIRRORED_REPEAT}};

constexpr Constant filter_modes[] = {{"NEAREST", CL_FILTER_NEAREST}, {"LINEAR", CL_FILTER_LINEAR}};

constexpr std::array<std::string_view, 7> image_attributes{
    "image_type",   "image_width", "image_channel_order", "image_channel_data_type",
    "image_height", "image_depth", "image_array_size"};
constexpr std::array<std::string_view, 3> sampler_attributes{"normalized_coords", "addressing_mode",
                                                             "filter_mode"};

Constant constant_called(const Word& word, std::span<const Constant> constants) {
  std::vector<std::string_view> names;
  for (const Constant& constant : constants) {
    if (word.is(constant.name)) return constant;
    names.push_back(constant.name);
  }
  throw LineError(word.line,
                  fmt::format("{} is not one of: {}", cited(word.text), fmt::join(names, ", ")));
}

std::string_view name_for(unsigned value, std::span<const Constant> constants) {
  const auto found = std::ranges::find(constants, value, &Constant::value);
  return found == constants.end() ? "" : found->name;
}

/// The value of each of `names`, from pairs of words in any order. The first `required` must be
/// there.
template <std::size_t count>
std::array<Word, count> attribute_values(std::span<const Word> words,
                                         const std::array<std::string_view, count>& names,
                                         std::size_t line, std::size_t required = count) {
  std::array<Word, count> values;
  for (std::size_t at = 0; at < words.size(); at += 2) {
    const Word& word = words[at];
    const auto name = std::ranges::find_if(names, [&](auto known) { return word.is(known); });
    if (name == names.end()) {
      throw LineError(
          word.line, fmt::format("{} is not one of: {}", cited(word.text), fmt::join(names, ", ")));
    }
    Word& value = values.at(static_cast<std::size_t>(name - names.begin()));
    if (!value.text.empty()) throw LineError(word.line, fmt::format("{} is given twice", *name));
    if (at + 1 < words.size()) value = words[at + 1];
  }
  for (std::size_t at = 0; at < required; ++at) {
    if (values[at].text.empty()) throw LineError(line, fmt::format("{} is missing", names[at]));
  }
  return values;
}

}  // namespace

bool is_image_attribute(const Word& word) {
  return std::ranges::any_of(image_attributes, [&](auto name) { return word.is(name); });
}

ImageShape parse_image(std::span<const Word> words, std::size_t pixel_bytes, std::size_t line) {
  const auto [kind_name, width, order_name, type_name, height, depth, layers] =
      attribute_values(words, image_attributes, line, 4);
  const Constant named = constant_called(kind_name, image_types);
  const auto kind = static_cast<ImageKind>(named.value);
  const auto size = [&](const Word& word, const char* attribute, bool applies) -> std::size_t {
    if (applies && word.text.empty())
      throw LineError(line, fmt::format("{} is missing", attribute));
    const std::size_t given = word.text.empty() ? 1 : word.count(1, max_image_side);
    if (applies || given == 1) return given;
    throw LineError(word.line, fmt::format("a {} image has no {}", named.name, attribute));
  };
  const std::size_t rows = size(height, "image_height", kind < ImageKind::one_d);
  const std::size_t slices = size(depth, "image_depth", kind == ImageKind::three_d);
  const std::size_t count = size(layers, "image_array_size", named.name.ends_with("array"));
  const bool in_rows = kind == ImageKind::one_d_array;
  const Constant order = constant_called(order_name, channel_orders);
  const Constant type = constant_called(type_name, channel_types);
  if (order.size * type.size != pixel_bytes) {
    throw LineError(line, fmt::format("a pixel of {} {} has {} bytes, and the values' type has {}",
                                      order.name, type.name, order.size * type.size, pixel_bytes));
  }
  return {order.value,
          type.value,
          width.count(1, max_image_side),
          in_rows ? count : rows,
          in_rows ? 1 : slices * count,
          kind};
}

Sampler parse_sampler(std::span<const Word> words, std::size_t line) {
  const auto [normalized, addressing, filter] = attribute_values(words, sampler_attributes, line);
  return {normalized.flag(), constant_called(addressing, addressing_modes).value,
          constant_called(filter, filter_modes).value};
}

std::optional<std::string> image_words(const ImageShape& image) {
  const std::string_view order = name_for(image.channel_order, channel_orders);
  const std::string_view type = name_for(image.channel_type, channel_types);
  if (image.kind != ImageKind::two_d || order.empty() || type.empty()) return std::nullopt;
  return fmt::format(
      "image_type 2d image_width {} image_height {} image_channel_order {} image_channel_data_type "
      "{}",
      image.width, image.height, order, type);
}

std::string sampler_words(const Sampler& sampler) {
  return fmt::format("normalized_coords {:d} addressing_mode {} filter_mode {}", sampler.normalized,
                     name_for(sampler.addressing, addressing_modes),
                     name_for(sampler.filter, filter_modes));
}

}  // namespace clbench::workloads::piglit
