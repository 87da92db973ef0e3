#include "plans/build_excuse.hpp"

#include "plans/build_options.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace clbench {
namespace {

bool mentions(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts,
                             [&](auto part) { return text.find(part) != std::string_view::npos; });
}

bool uses_64_bit_integers(std::string_view source) {
  return std::ranges::any_of(identifiers_in(source), [](std::string_view name) {
    name = name.substr(0, name.find_last_not_of("0123456789") + 1);
    return name == "long" || name == "ulong" || name.ends_with("_long") || name.ends_with("_ulong");
  });
}

std::string lacked_by(const DeviceFacts& device, const Program& program,
                      std::string_view complaint) {
  const int version = requested_c_version(program.options);
  const bool unlisted = version >= 20 && !device.c_versions.empty() &&
                        std::ranges::count(device.c_versions, version) == 0;
  if (unlisted || !device.has_c_version(version))
    return fmt::format("OpenCL C {}.{}", version / 10, version % 10);
  if (!device.int64 && uses_64_bit_integers(program.source))
    return "64-bit integers (cles_khr_int64)";
  for (const std::string_view name : identifiers_in(complaint)) {
    if (name.starts_with("work_group_") && name != "work_group_barrier" && version == 30 &&
        !device.has_feature("work_group_collective_functions")) {
      return "__opencl_c_work_group_collective_functions";
    }
    const bool sub_groups = device.has("cl_khr_subgroups") || device.has("cl_intel_subgroups") ||
                            device.has_feature("subgroups");
    if (!sub_groups && (name.starts_with("sub_group_") ||
                        (name.starts_with("get_") && mentions(name, {"sub_group"}))))
      return "cl_khr_subgroups";
    if ((name.starts_with("cl_khr_") && !device.has(std::string(name))) ||
        (name.starts_with("__opencl_c_") && !device.has_feature(name))) {
      return std::string(name);
    }
  }
  if (!device.has("cl_khr_fp64") && mentions(complaint, {"'double", "'__private double"}))
    return "cl_khr_fp64";
  if (!device.has("cl_khr_fp16") && mentions(complaint, {"'half", "'__private half"}))
    return "cl_khr_fp16";
  if (mentions(complaint, {"uses too much shared data", "exceeds local memory"})) {
    return fmt::format("more local memory than CL_DEVICE_LOCAL_MEM_SIZE, {} bytes",
                       device.local_memory);
  }
  return {};
}

/// The first option that OpenCL 3.0, section 5.8.6, does not have.
std::string unknown_option(std::string_view options) {
  constexpr auto standard = std::to_array<std::string_view>(
      {"-w", "-g", "-Werror", "-cl-opt-disable", "-cl-mad-enable", "-cl-no-signed-zeros",
       "-cl-strict-aliasing", "-cl-kernel-arg-info", "-cl-finite-math-only", "-cl-denorms-are-zero",
       "-cl-fast-relaxed-math", "-cl-no-subgroup-ifp", "-cl-uniform-work-group-size",
       "-cl-single-precision-constant", "-cl-unsafe-math-optimizations",
       "-cl-fp32-correctly-rounded-divide-sqrt"});
  for (const BuildOption& option : split_options(options)) {
    if (option.name != "-D" && option.name != "-I" && requested_c_version(option.text) == 0 &&
        std::ranges::count(standard, option.text) == 0)
      return option.text;
  }
  return {};
}

std::string mistake_in(const Program& program, const Failure& failure) {
  const std::string option = unknown_option(program.options);
  if (!option.empty() &&
      (failure.api_error == "CL_INVALID_BUILD_OPTIONS" || mentions(failure.detail, {option}))) {
    return fmt::format("'{}' is no build option of OpenCL, nor of this driver",
                       printable_line(option));
  }
  // Every header that could be found has been put into the source.
  if (mentions(program.source, {"include"}) &&
      mentions(failure.detail, {"file not found", "open source file"})) {
    return "a header is neither beside the test nor in a folder of -I: " + failure.detail;
  }
  return {};
}

}  // namespace

void excuse_build(Failure& failure, const Program& program, const DeviceFacts& device,
                  bool unchecked) {
  if (failure.status != Status::build_error) return;
  if (has_binary(program)) {
    failure.status = Status::skip;
    failure.detail = "its binary does not load here: " + failure.detail;
  } else if (program.may_fail) {
    failure.status = Status::skip;
    failure.detail =
        "it does not build here, and nothing shows that it is portable: " + failure.detail;
  } else if (const std::string mistake = unchecked ? mistake_in(program, failure) : "";
             !mistake.empty()) {
    failure.status = Status::error;
    failure.detail = mistake;
  } else if (const std::string lack = lacked_by(device, program, failure.detail); !lack.empty()) {
    failure.status = Status::skip;
    failure.detail = "needs " + lack;
  }
}

}  // namespace clbench
