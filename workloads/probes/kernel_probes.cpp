#include "workloads/probes/kernel_probes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "workloads/kernel_source.hpp"
#include "workloads/launching.hpp"

namespace clbench::workloads {
namespace {

// As in struct_arguments.cl, with the padding spelled out so that the plan's bytes are defined.
struct StructShape {
  std::int32_t rows;
  std::int32_t columns;
};
struct StructPattern {
  std::int8_t step;
  std::array<std::int8_t, 3> padding;
  StructShape size;
  std::array<std::int16_t, 3> bias;
  std::int16_t more_padding;
  float scale;
};

/// A plan of one program, every output of which must repeat `expected`.
Plan exact_probe(const std::string& file, std::vector<Buffer> buffers, std::vector<Step> steps,
                 Scalar type, const Bytes& expected) {
  Plan plan{.programs = {{kernel_source("probes/" + file)}},
            .buffers = std::move(buffers),
            .steps = std::move(steps),
            .timed = false};
  Assertion& assertion = plan.oracle.assertions.emplace_back(Assertion{kernel_of(plan.steps[0])});
  for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
    const Buffer& buffer = plan.buffers[index];
    if (buffer.output)
      assertion.outputs.push_back({BufferId{index}, type, buffer.name, ExpectedBits{expected}});
  }
  return plan;
}

}  // namespace

Recipe struct_arguments_probe(const DeviceFacts&) {
  static constexpr StructPattern pattern{
      .step = -3, .size = {5, 5}, .bias = {1000, -2000, 3000}, .scale = 100};
  static constexpr StructShape origin{2, 7};
  static constexpr std::uint8_t between = 200;
  const Launch launch{.kernel = "fill_from_structs",
                      .arguments = {BufferId{0}, Value{bytes_of(pattern)}, Value{bytes_of(between)},
                                    Value{bytes_of(origin)}},
                      .global = {8, 8}};
  std::vector<std::int32_t> out(25);
  for (int at = 0; at < 25; ++at) {
    out[at] = static_cast<int>(pattern.scale) * (origin.rows + at / 5) +
              pattern.step * (origin.columns + at % 5) + pattern.bias.at(at / 5 % 3) + between;
  }
  return exact_probe("struct_arguments.cl",
                     {{.name = "out", .bytes = 25 * sizeof(std::int32_t), .output = true}},
                     {launch}, Scalar::i32, bytes_of_each(out));
}

Recipe chunked_fill_probe(const DeviceFacts& device) {
  if (auto skip = lacking(Scalar::f64, device)) return *skip;
  constexpr std::size_t count = 100'003;  // a prime, so the last chunk is short
  const Bytes value = bytes_of(0.1);
  return exact_probe(
      "chunked_fill.cl", {{.name = "out", .bytes = count * sizeof(double), .output = true}},
      {linear_launch("chunked_fill", {ulong_value(count), BufferId{0}, Value{value}}, 16, 1)},
      Scalar::f64, value);
}

Recipe wide_stencil_probe(const DeviceFacts& device) {
  static constexpr int count = 1021;
  static constexpr int radius = 100;
  // A launch that is right three times in four passes all of these once in a thousand runs.
  constexpr std::size_t launches = 24;
  const std::size_t group = group_size(device, 64);
  const Buffer in{.name = "in",
                  .bytes = count * sizeof(std::int32_t),
                  .contents = Random{Scalar::i32, 1, -99, 99}};
  std::vector<Buffer> buffers{in};
  std::vector<Step> steps;
  for (std::size_t launch = 1; launch <= launches; ++launch) {
    buffers.push_back(
        {.name = fmt::format("out of launch {}", launch), .bytes = in.bytes, .output = true});
    steps.emplace_back(
        linear_launch("wide_stencil",
                      {BufferId{0}, BufferId{launch}, uint_value(count), uint_value(radius),
                       LocalMemory{(group + std::size_t{2} * radius) * sizeof(std::int32_t)}},
                      count, group));
  }

  const Bytes bytes = initial_bytes(in);
  const auto values = view_as<std::int32_t>(bytes);
  std::vector<std::int32_t> out(count);
  for (int at = 0; at < count; ++at) {
    for (int tap = 0; tap <= 2 * radius; ++tap) {
      out[at] += (tap + 1) * values[std::clamp(at + tap - radius, 0, count - 1)];
    }
  }
  return exact_probe("wide_stencil.cl", std::move(buffers), std::move(steps), Scalar::i32,
                     bytes_of_each(out));
}

}  // namespace clbench::workloads
