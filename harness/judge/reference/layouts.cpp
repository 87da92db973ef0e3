#include "harness/judge/reference/layouts.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <cstring>
#include "plans/build_options.hpp"
#include "plans/image_format.hpp"
#include "support/text.hpp"

namespace clbench::referee {
namespace {

constexpr std::size_t largest_type = 16 << 10;

/// "float3", "uchar"; nothing for any other name.
std::optional<Layout> built_in_layout(std::string_view type) {
  const std::string_view name = type.substr(0, type.find_first_of("0123456789"));
  const auto scalar = scalar_with_c_name(name);
  const std::size_t lanes =
      name == type ? 1 : std::strtoul(std::string(type.substr(name.size())).c_str(), nullptr, 10);
  if (!scalar || lanes == 0 || lanes > 16 || type.find('_') != std::string_view::npos)
    return std::nullopt;
  if (lanes != 3) return Layout::of(*scalar);
  const std::size_t width = size_of(*scalar);
  return Layout{{{0, *scalar}, {width, *scalar}, {2 * width, *scalar}}, 4 * width};
}

/// C fills an aggregate's numbers in order from one flat list, however deeply they are nested. So
/// with -1 for each, its bytes show every number's place and kind, and padding stays zero.
Plan probe_of(const std::string& type, Program program) {
  std::string numbers;
  for (std::size_t i = 0; i < largest_type / 4; ++i) numbers += "-1,";
  const std::vector<Program*> sources = sources_of(program);
  const auto holder = std::ranges::find_if(sources, [&](const Program* one) {
    return one->source.find(type.substr(type.rfind(' ') + 1)) != std::string::npos;
  });
  Program& source = **(holder == sources.end() ? sources.begin() : holder);
  source.options += " -w";
  source.source += fmt::format(R"(
__constant {0} clbench_sample[1] = {{{1}}};
__kernel void clbench_layout(__global uchar* clbench_bytes, __global uint* clbench_size) {{
  *clbench_size = sizeof({0});
  for (uint clbench_i = 0; clbench_i < sizeof({0}) && clbench_i < {2}; ++clbench_i)
    clbench_bytes[clbench_i] = ((__constant volatile uchar*)clbench_sample)[clbench_i];
}}
)",
                               type, numbers, largest_type);
  return {.programs = {std::move(program)},
          .buffers = {{.bytes = largest_type}, {.bytes = 4}},
          .steps = {Launch{
              .kernel = "clbench_layout", .arguments = {BufferId{0}, BufferId{1}}, .global = {1}}}};
}

Layout layout_in(std::span<const std::uint8_t> sample) {
  Layout layout{{}, sample.size()};
  for (std::size_t at = 0; at < sample.size();) {
    const auto holds = [&](Scalar type) {
      const Bytes one = bytes_as(type, -1);
      return at % one.size() == 0 && at + one.size() <= sample.size() &&
             std::memcmp(&sample[at], one.data(), one.size()) == 0;
    };
    const std::array types{Scalar::f64, Scalar::f32, Scalar::f16,
                           Scalar::i32, Scalar::i16, Scalar::i8};
    const auto* type = std::ranges::find_if(types, holds);
    if (type != types.end()) layout.fields.push_back({at, *type});
    at += type == types.end() ? 1 : size_of(*type);
  }
  return layout;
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

Layout guessed_layout(const Snapshot& contents, const Traits& traits) {
  const Bytes memory = memory_of(contents, 0);
  if (traits.doubles && looks_like(Scalar::f64, memory)) return Layout::of(Scalar::f64);
  return traits.reals && looks_like(Scalar::f32, memory) ? Layout::of(Scalar::f32) : Layout{};
}

}  // namespace

std::optional<Layout> LayoutFinder::layout_of(std::string type, const Program& program,
                                              DevicePool& pool, const PoolDevice& witness) {
  if (type.ends_with('*')) type.pop_back();
  type = trimmed(type);
  if (auto layout = built_in_layout(type)) return layout;
  if (type.empty() || type == "void" || program.is_spirv) return std::nullopt;
  const auto [known, is_new] = known_.try_emplace({fingerprint_of({.programs = {program}}), type});
  if (!is_new) return known->second;
  const Observation probe = pool.run(witness, probe_of(type, program), CheckLevel::accesses);
  if (probe.failure) return std::nullopt;
  const Bytes size = memory_of(probe.buffers.at(1));
  const Bytes sample = memory_of(probe.buffers.at(0));
  const std::size_t bytes = view_as<std::uint32_t>(size)[0];
  if (bytes == 0 || bytes > largest_type) return std::nullopt;
  if (Layout layout = layout_in(std::span(sample).first(bytes)); !layout.fields.empty())
    known->second = std::move(layout);
  return known->second;
}

Layouts LayoutFinder::layouts_of(const Plan& plan, const Traits& traits,
                                 const Observation& observation, DevicePool& pool,
                                 const PoolDevice* witness) {
  Layouts layouts;
  std::vector<std::optional<Layout>> declared(plan.buffers.size());
  const auto& launch = std::get<Launch>(plan.steps.at(0));
  for (std::size_t index = 0;
       witness != nullptr &&
       index < std::min(launch.arguments.size(), observation.parameter_types.size());
       ++index) {
    const auto id = buffer_of(launch.arguments[index]);
    const std::string& type = observation.parameter_types[index];
    const bool is_value =
        std::holds_alternative<Value>(launch.arguments[index]) && !type.ends_with('*');
    if (id ? plan.buffer(*id).image.has_value() : !is_value || !traits.reals) continue;
    auto layout = layout_of(type, plan.programs.at(launch.program), pool, *witness);
    if (layout && is_value) layouts.values[index] = *layout;
    // Bytes are how a kernel takes what it will cast.
    if (id && layout && layout->stride > 1)
      declared[static_cast<std::size_t>(*id)] = std::move(layout);
  }
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    const auto pixel =
        plan.buffers[i].image ? pixel_format_of(*plan.buffers[i].image) : std::nullopt;
    layouts.buffers.push_back(pixel         ? Layout::of(pixel->channel)
                              : declared[i] ? *declared[i]
                                            : guessed_layout(observation.buffers.at(i), traits));
  }
  return layouts;
}

}  // namespace clbench::referee
