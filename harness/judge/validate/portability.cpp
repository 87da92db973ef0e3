#include "plans/trace/opencl.hpp"

#include "harness/judge/validate/portability.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "harness/judge/model/rules.hpp"
#include "harness/judge/validate/launch_plan.hpp"
#include "plans/build_options.hpp"
#include "plans/tokens.hpp"

namespace clbench::validate {
namespace {

using trace::Function;
using trace::Kind;

/// A device of the full profile with every optional feature left out and every limit at its least.
trace::DeviceInfo least_device() {
  return {.name = "a device with the least that OpenCL 1.2 guarantees",
          .version = 12,
          .numbers = {{CL_DEVICE_MAX_WORK_GROUP_SIZE, 1},
                      {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 128 << 20},
                      {CL_DEVICE_LOCAL_MEM_SIZE, 32 << 10},
                      {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024},
                      {CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE},
                      {CL_DEVICE_IMAGE_SUPPORT, 0},
                      {CL_DEVICE_SVM_CAPABILITIES, 0}}};
}

/// Whether the source names a type of doubles, and has no conditional that could leave it out.
bool needs_doubles(std::string_view source) {
  static const std::regex type("double(2|3|4|8|16)?");
  const std::vector<Token> tokens = tokens_of(source);
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    if (at > 0 && tokens[at - 1].starts_directive)
      depth += int{word.starts_with("if")} - int{word == "endif"};
    if (depth == 0 && !tokens[at].in_directive && word.starts_with("double") &&
        std::regex_match(word.begin(), word.end(), type))
      return true;
  }
  return false;
}

model::Finding warning_for(const trace::Call& call, const trace::DeviceInfo& device,
                           const std::string& reason, std::string_view section) {
  std::string subject = device.name + reason;
  std::erase_if(subject, [](char letter) { return letter >= '0' && letter <= '9'; });
  return {model::Mistake::portability,
          false,
          call.number,
          0,
          fmt::format("{} would fail on {}: {}", call.prototype().name, device.name, reason),
          section,
          std::move(subject)};
}

}  // namespace

trace::DeviceInfo device_info_of(const DeviceFacts& facts, std::string name) {
  return {
      .name = std::move(name),
      .version = facts.opencl_version,
      .extensions = fmt::format("{}", fmt::join(facts.extensions, " ")),
      .embedded = facts.profile == "EMBEDDED_PROFILE",
      .takes_il = facts.spirv_version != 0,
      .numbers = {{CL_DEVICE_MAX_WORK_GROUP_SIZE, facts.max_work_group_size},
                  {CL_DEVICE_MAX_MEM_ALLOC_SIZE, facts.max_allocation},
                  {CL_DEVICE_LOCAL_MEM_SIZE, facts.local_memory},
                  {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 8 * facts.base_alignment},
                  {CL_DEVICE_IMAGE_SUPPORT, facts.images},
                  {CL_DEVICE_IMAGE2D_MAX_WIDTH, facts.max_image_size[0]},
                  {CL_DEVICE_IMAGE2D_MAX_HEIGHT, facts.max_image_size[1]},
                  {CL_DEVICE_IMAGE3D_MAX_WIDTH, facts.max_image3d_size[0]},
                  {CL_DEVICE_IMAGE3D_MAX_HEIGHT, facts.max_image3d_size[1]},
                  {CL_DEVICE_IMAGE3D_MAX_DEPTH, facts.max_image3d_size[2]},
                  {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, facts.max_image_layers},
                  {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, facts.max_image_buffer},
                  {CL_DEVICE_SVM_CAPABILITIES, facts.svm ? ~trace::Word{0} : 0}},
      .max_work_item_sizes = {facts.max_work_item_sizes.begin(), facts.max_work_item_sizes.end()},
      .partition_types = {CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS,
                          CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN}};
}

Portability::Portability(const trace::Trace& trace, std::vector<trace::DeviceInfo> devices)
    : devices_(std::move(devices)) {
  devices_.insert(devices_.begin(), least_device());
  for (const trace::Call& call : trace.calls) {
    if (call.prototype().action != trace::Action::query) continue;
    queries_.insert(call.function == Function::clGetSupportedImageFormats
                        ? CL_DEVICE_IMAGE_SUPPORT
                        : call["param_name"].number);
  }
}

bool Portability::asks(std::initializer_list<unsigned> queries) const {
  return std::ranges::any_of(queries, [&](unsigned query) { return queries_.contains(query); });
}

/// Whether the program asks for what decides if the call works, and so presumably adapts to it.
bool Portability::asks_about(const trace::Call& call) const {
  const trace::Prototype& prototype = call.prototype();
  if (prototype.name.find("SVM") != std::string_view::npos)
    return asks({CL_DEVICE_SVM_CAPABILITIES});
  if (prototype.version == 0)
    return asks({CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION});
  if (prototype.version > 12)
    return asks({CL_PLATFORM_VERSION, CL_DEVICE_VERSION, CL_DEVICE_NUMERIC_VERSION,
                 CL_PLATFORM_NUMERIC_VERSION});
  if (is_launch(call))
    return asks(
        {CL_KERNEL_WORK_GROUP_SIZE, CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_WORK_ITEM_SIZES});
  if (call.result.object.kind == Kind::queue) return asks({CL_DEVICE_QUEUE_PROPERTIES});
  if (call.function == Function::clCreateBuffer) return asks({CL_DEVICE_MAX_MEM_ALLOC_SIZE});
  if (call.function == Function::clCreateSubBuffer) return asks({CL_DEVICE_MEM_BASE_ADDR_ALIGN});
  if (call.function == Function::clCreateSubDevices)
    return asks({CL_DEVICE_PARTITION_PROPERTIES, CL_DEVICE_PARTITION_MAX_SUB_DEVICES});
  return asks({CL_DEVICE_IMAGE_SUPPORT});
}

void Portability::check_build(const model::State& state, const trace::Call& call,
                              std::vector<model::Finding>& findings) const {
  const std::string options = call["options"].data().text();
  for (const BuildOption& option : split_options(options)) {
    if (option.name != "-I" || option.text.find('"') == std::string::npos) continue;
    findings.push_back(warning_for(call, {.name = "some drivers, Apple's among them"},
                                   "its -I has a path in quotes. Leave the quotes out, or give the "
                                   "headers to clCompileProgram",
                                   "5.8.6.1"));
    break;
  }
  const bool has_doubles = needs_doubles(source_text(state, call["program"].object));
  const int c_version = requested_c_version(options);
  for (const trace::DeviceInfo& device : devices_) {
    const bool is_named = &device != devices_.data();
    if (has_doubles && !device.has("cl_khr_fp64") &&
        (is_named || !asks({CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_EXTENSIONS})))
      findings.push_back(
          warning_for(call, device, "the source uses doubles, which need cl_khr_fp64", "4.2"));
    if (c_version > device.version &&
        (is_named ||
         !asks({CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_OPENCL_C_ALL_VERSIONS, CL_DEVICE_VERSION})))
      findings.push_back(warning_for(
          call, device, fmt::format("it needs OpenCL C {}.{}", c_version / 10, c_version % 10),
          "5.8.6.5"));
  }
}

void Portability::check(const model::State& state, const trace::Call& call,
                        const model::Expectation& expected, std::vector<model::Finding>& findings) {
  if (call.failed() || expected.result >= model::Result::refused || expected.exceeds_device) return;
  if (call.function == Function::clBuildProgram || call.function == Function::clCompileProgram)
    return check_build(state, call, findings);
  const trace::Prototype& prototype = call.prototype();
  if (prototype.version >= 10 && prototype.version <= 12 && !is_launch(call) &&
      prototype.action != trace::Action::create)
    return;
  for (const trace::DeviceInfo& device : devices_) {
    if (&device == devices_.data() && asks_about(call)) continue;
    const model::Expectation there = model::expectation_of(state, call, &device);
    if (there.exceeds_device)
      findings.push_back(warning_for(call, device, there.reason, prototype.section));
  }
}

}  // namespace clbench::validate
