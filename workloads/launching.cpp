#include "workloads/launching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "workloads/kernel_source.hpp"

namespace clbench::workloads {

Scalar real_type(const Parameters& parameters) {
  return parameters.choice("type", {"f32", "f64"}) == "f32" ? Scalar::f32 : Scalar::f64;
}

std::optional<Skip> lacking(Scalar type, const DeviceFacts& device) {
  if (type == Scalar::f64 && !device.has("cl_khr_fp64")) return Skip{"needs cl_khr_fp64"};
  return std::nullopt;
}

Shape shape_for(const Parameters& parameters, const DeviceFacts& device) {
  if (parameters.has("shape")) {
    return parameters.choice("shape", {"cpu", "gpu"}) == "cpu" ? Shape::cpu : Shape::gpu;
  }
  // A CPU driver with no native vectors, such as llvmpipe, runs work-items in lanes as a GPU does.
  return device.type == "cpu" && device.native_float_width >= 4 ? Shape::cpu : Shape::gpu;
}

std::size_t vector_lanes(Scalar type, const DeviceFacts& device) {
  const std::size_t native =
      std::bit_floor(device.native_float_width) * sizeof(float) / size_of(type);
  return std::clamp<std::size_t>(native, 4, 16);
}

std::size_t group_size(const DeviceFacts& device, std::size_t wanted) {
  return std::bit_floor(std::max<std::size_t>(
      1, std::min({wanted, device.max_work_group_size, device.max_work_item_sizes[0]})));
}

Program real_program(Scalar type, std::initializer_list<std::string_view> files,
                     const std::string& options) {
  Program program{kernel_source("real.cl"), fmt::format("-DREAL_BITS={}", 8 * size_of(type))};
  for (const std::string_view file : files) program.source += "\n" + kernel_source(file);
  if (!options.empty()) program.options += " " + options;
  return program;
}

Launch linear_launch(std::string kernel, std::vector<Argument> arguments, std::size_t items,
                     std::size_t group) {
  return {.kernel = std::move(kernel),
          .arguments = std::move(arguments),
          .global = {round_up(items, group)},
          .local = {group}};
}

std::string kernel_of(const Step& step) {
  if (const auto* call = std::get_if<LibraryCall>(&step)) return call->function;
  const auto* launch = std::get_if<Launch>(&step);
  return launch == nullptr ? "" : launch->kernel;
}

Bytes real_bytes(Scalar type, const std::vector<double>& values) {
  if (type == Scalar::f64) return bytes_of_each(values);
  return bytes_of_each(std::vector<float>(values.begin(), values.end()));
}

}  // namespace clbench::workloads
