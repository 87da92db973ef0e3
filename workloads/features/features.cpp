// The `feature` family: a small checked case for each thing that OpenCL 2 and 3 programs use.

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include "results/names.hpp"
#include "workloads/families.hpp"
#include "workloads/piglit/kernel_case.hpp"

namespace clbench::workloads {

/// Returns features/affine.spvasm as the build assembled it, or "" if the build had no assembler.
std::string affine_module();

namespace {

using Facts = const DeviceFacts&;

/// The name of a capability that the device does not claim, or "" if it claims all that is needed.
using MissingCapability = std::string;

MissingCapability missing_unless(bool claimed, const char* what) { return claimed ? "" : what; }

/// OpenCL C 2.0 has all that became optional in 3.0.
MissingCapability c_feature(Facts device, const std::string& name) {
  const bool claimed =
      device.has_c_version(30) ? device.has_feature(name) : device.has_c_version(20);
  return claimed ? "" : "__opencl_c_" + name;
}

MissingCapability c_two(Facts device) {
  return missing_unless(device.has_c_version(30) || device.has_c_version(20),
                        "OpenCL C 2.0 or 3.0");
}

MissingCapability c_one_two(Facts device) {
  return missing_unless(device.has_c_version(12), "OpenCL C 1.2");
}

MissingCapability sub_groups(Facts device) {
  const bool claimed = device.has("cl_khr_subgroups") || device.has_feature("subgroups");
  return claimed ? c_two(device) : "cl_khr_subgroups";
}

MissingCapability generic_space(Facts device) { return c_feature(device, "generic_address_space"); }

MissingCapability images(Facts device) {
  return device.images ? c_one_two(device) : "CL_DEVICE_IMAGE_SUPPORT";
}

/// The embedded profile may have images, but no 3-D ones.
MissingCapability images_3d(Facts device) {
  return device.images ? missing_unless(device.max_image3d_size[2] > 0, "3-D images")
                       : images(device);
}

MissingCapability spirv(Facts device) {
  return missing_unless(device.spirv_version > 0, "SPIR-V (CL_DEVICE_IL_VERSION)");
}

Recipe spirv_plan(std::map<unsigned, Bytes> constants, std::array<std::uint32_t, 4> expected) {
  if (affine_module().empty()) return Skip{"clbench was built without spirv-as, of SPIRV-Tools"};
  Plan plan{.programs = {
                {.source = affine_module(), .is_spirv = true, .constants = std::move(constants)}}};
  const BufferId out = plan.add({.name = "out", .bytes = sizeof expected, .output = true});
  plan.steps = {Launch{.kernel = "affine", .arguments = {out}, .global = {expected.size()}}};
  plan.oracle.assertions = {
      {"affine", {{out, Scalar::u32, "out", ExpectedBits{bytes_of(expected)}}}}};
  return plan;
}

/// Plans a test in kernels/features. `change` adds what piglit's format cannot express.
Recipe from_file(std::string_view name, Facts device, void (*change)(Plan&) = nullptr) {
  Recipe recipe = piglit::built_in_test(fmt::format("features/{}.cl", name), device);
  auto* plan = std::get_if<Plan>(&recipe);
  if (plan == nullptr) return recipe;
  if (!device.has_c_version(30)) boost::replace_first(plan->programs[0].options, "CL3.0", "CL2.0");
  if (change != nullptr) change(*plan);
  return recipe;
}

/// Gives the launch a prime size, which no sub-group's width but 1 divides.
void with_partial_sub_group(Plan& plan) {
  constexpr std::size_t size = 19;
  auto& launch = std::get<Launch>(plan.steps[0]);
  launch.local = {size};
  launch.global = {2 * size};
  plan.buffers[0].bytes = 2 * size * sizeof(std::uint32_t);
}

void in_two_units(Plan& plan) {
  const std::string source = plan.programs[0].source;
  plan.programs = {{.units = {{source}, {source, "-DLIBRARY"}}}};
}

struct Feature {
  std::string_view name;
  const char* section;  ///< the part of the specification that a wrong result breaks
  MissingCapability (*missing)(Facts);
  Recipe (*make)(Facts) = nullptr;  ///< if null, the test is the file with the feature's name
};

constexpr Feature features[] = {
    {"spirv", "the OpenCL SPIR-V environment", spirv,
     [](Facts) {
       return spirv_plan({}, {1, 3, 5, 7});
     }},
    {"spirv-specialisation-constants", "OpenCL 3.0, clSetProgramSpecializationConstant",
     [](Facts d) { return d.opencl_version < 22 ? "OpenCL 2.2" : spirv(d); },
     [](Facts) {
       return spirv_plan({{1, bytes_of(10U)}, {2, bytes_of(7U)}}, {7, 17, 27, 37});
     }},
    {"sub-groups", "OpenCL C 3.0, sub-group functions", sub_groups},
    {"sub-groups-partial", "OpenCL C 3.0, sub-group functions", sub_groups,
     [](Facts d) { return from_file("sub-groups", d, with_partial_sub_group); }},
    {"work-group-functions", "OpenCL C 3.0, work-group collective functions",
     [](Facts d) { return c_feature(d, "work_group_collective_functions"); }},
    {"svm", "OpenCL 3.0, shared virtual memory",
     [](Facts d) {
       return missing_unless(d.svm, "coarse-grained SVM (CL_DEVICE_SVM_CAPABILITIES)");
     },
     [](Facts d) -> Recipe {
       if (d.address_bits != 64) return Skip{"needs 64-bit addresses"};
       return from_file("svm", d, [](Plan& plan) {
         plan.buffers[0].svm_address = 0x10000000;
         plan.buffers[1].svm_address = 0x20000000;
       });
     }},
    {"generic-address-space", "OpenCL C 3.0, the generic address space", generic_space},
    {"generic-address-space-casts", "OpenCL C 3.0, address space qualifier functions",
     generic_space},
    {"program-scope-variables", "OpenCL C 3.0, the global address space",
     [](Facts d) { return c_feature(d, "program_scope_global_variables"); }},
    {"c11-atomics", "OpenCL C 3.0, atomic functions", c_two},
    {"c11-atomics-device-scope", "OpenCL C 3.0, atomic functions",
     [](Facts d) {
       const MissingCapability order = c_feature(d, "atomic_order_seq_cst");
       return order.empty() ? c_feature(d, "atomic_scope_device") : order;
     }},
    {"uneven-groups", "OpenCL 3.0, mapping work-items onto an ND-range",
     [](Facts d) {
       return d.uneven_groups ? c_two(d) : "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT";
     }},
    {"image-1d", "OpenCL 1.2, section 8.2", images},
    {"image-1d-array", "OpenCL 1.2, section 8.4", images},
    {"image-2d-array", "OpenCL 1.2, section 6.12.14",
     [](Facts d) {
       const bool writes = d.profile == "FULL_PROFILE" || d.has("cles_khr_2d_image_array_writes");
       return writes ? images(d) : "cles_khr_2d_image_array_writes";
     }},
    {"image-3d", "OpenCL 1.2, section 8.2", images_3d},
    {"image-3d-linear", "OpenCL 1.2, section 8.2",
     [](Facts d) { return d.profile == "FULL_PROFILE" ? images_3d(d) : "the full profile"; }},
    {"image-3d-writes", "cl_khr_3d_image_writes",
     [](Facts d) {
       return d.has("cl_khr_3d_image_writes") ? images_3d(d) : "cl_khr_3d_image_writes";
     }},
    {"printf-scalars", "OpenCL 1.2, section 6.12.13", c_one_two},
    {"printf-vectors", "OpenCL 1.2, section 6.12.13", c_one_two},
    {"half-storage", "OpenCL 1.2, section 6.12.7", [](Facts) { return MissingCapability(); }},
    {"half-arithmetic", "cl_khr_fp16",
     [](Facts d) { return missing_unless(d.has("cl_khr_fp16"), "cl_khr_fp16"); }},
    {"compile-and-link", "OpenCL 1.2, section 5.6.3",
     [](Facts d) { return missing_unless(d.linker, "CL_DEVICE_LINKER_AVAILABLE"); },
     [](Facts d) { return from_file("compile-and-link", d, in_two_units); }},
    {"command-buffers", "cl_khr_command_buffer",
     [](Facts d) {
       return missing_unless(d.has("cl_khr_command_buffer"), "cl_khr_command_buffer");
     },
     [](Facts) -> Recipe { return ApiProbe{"command-buffers"}; }},
};

Recipe prepare_feature(const Parameters& parameters, Facts device) {
  const std::string& name = parameters.text("name");
  const Feature& feature = *std::ranges::find(features, name, &Feature::name);
  if (const MissingCapability missing = feature.missing(device); !missing.empty())
    return Skip{unclaimed_feature + missing};
  Recipe recipe = feature.make != nullptr ? feature.make(device) : from_file(name, device);
  if (auto* plan = std::get_if<Plan>(&recipe)) {
    plan->timed = false;
    plan->oracle.citation = feature.section;
  }
  return recipe;
}

std::vector<Case> feature_cases() {
  std::vector<Case> cases;
  for (const Feature& feature : features) {
    const std::string name(feature.name);
    cases.push_back({"feature/" + name, "feature", {{"name", name}}, {"features", "nightly"}});
  }
  return cases;
}

}  // namespace

Workload feature_workload() { return {"feature", {}, {}, feature_cases, prepare_feature}; }

}  // namespace clbench::workloads
