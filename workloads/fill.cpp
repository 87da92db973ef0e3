#include <fmt/format.h>

#include "workloads/families.hpp"
#include "workloads/kernel_source.hpp"
#include "workloads/launching.hpp"

namespace clbench::workloads {
namespace {

struct FillElement {
  Scalar scalar;
  std::size_t parts;  ///< two for a complex number
};

FillElement fill_element(const Parameters& parameters) {
  const std::map<std::string, FillElement> elements{
      {"u8", {Scalar::u8, 1}},   {"u16", {Scalar::u16, 1}}, {"f32", {Scalar::f32, 1}},
      {"f64", {Scalar::f64, 1}}, {"c64", {Scalar::f32, 2}}, {"c128", {Scalar::f64, 2}}};
  return elements.at(parameters.choice("type", {"u8", "u16", "f32", "f64", "c64", "c128"}));
}

/// The element's value, repeated to `bytes`. Its own bytes differ, so a misplaced one shows.
Bytes fill_pattern(FillElement element, std::size_t bytes) {
  const double high = element.scalar == Scalar::u16 ? 60000 : 200;
  const Bytes value = initial_bytes({.bytes = size_of(element.scalar) * element.parts,
                                     .contents = Random{element.scalar, 1, 1, high}});
  return initial_bytes({.bytes = bytes, .contents = Literal{value}});
}

void add_tuned_fill(Plan& plan, BufferId out, const Bytes& pattern, Shape shape,
                    const DeviceFacts& device) {
  constexpr std::size_t beyond_caches = std::size_t{32} << 20;
  const std::size_t bytes = plan.buffer(out).bytes;
  const bool cpu = shape == Shape::cpu;
  const std::size_t vector_bytes = cpu ? 64 : 16;
  const std::size_t per_item = cpu ? 4096 : 2;
  plan.programs = {
      {kernel_source("fill_tuned.cl"), cpu && bytes >= beyond_caches ? "-DSTREAMING" : ""}};
  plan.steps = {linear_launch(cpu ? "fill_cpu" : "fill_gpu",
                              {out, Value{pattern}, ulong_value(bytes), uint_value(per_item)},
                              divide_up(bytes, vector_bytes * per_item),
                              cpu ? 1 : group_size(device))};
}

Recipe prepare_fill(const Parameters& given, const DeviceFacts& device) {
  const Parameters parameters = given.with_defaults({{"variant", "tuned"}, {"type", "f32"}});
  const std::string& variant = parameters.choice("variant", {"plain", "tuned", "api"});
  const FillElement element = fill_element(parameters);
  const std::size_t n = parameters.count("n", 1, std::size_t{1} << 36);
  const Shape shape = shape_for(parameters, device);
  const std::size_t width = size_of(element.scalar) * element.parts;
  const Bytes value = fill_pattern(element, width);

  Plan plan{.work = {.bytes = static_cast<double>(n * width), .items = static_cast<double>(n)}};
  const BufferId out = plan.add({.name = "out", .bytes = n * width, .output = true});
  if (variant == "api") {
    if (device.opencl_version < 12) return Skip{"clEnqueueFillBuffer needs OpenCL 1.2"};
    plan.steps = {FillBuffer{out, value}};
  } else if (variant == "plain") {
    if (auto skip = lacking(element.scalar, device)) return *skip;
    plan.programs = {
        {kernel_source("fill.cl"),
         fmt::format("-DELEMENT={}{}", c_name_of(element.scalar), element.parts == 2 ? "2" : "")}};
    plan.steps = {
        linear_launch("fill", {out, Value{value}, ulong_value(n)}, n, group_size(device))};
  } else {
    add_tuned_fill(plan, out, fill_pattern(element, 16), shape, device);
  }

  plan.oracle.assertions = {
      {kernel_of(plan.steps[0]), {{out, element.scalar, "out", ExpectedBits{value}}}}};
  return plan;
}

std::vector<Case> fill_cases() {
  std::vector<Case> cases;
  const auto add = [&](const char* variant, const char* type, std::int64_t n,
                       std::vector<std::string> suites = {"nightly"}) {
    cases.push_back({fmt::format("fill/{}/{}/n:{}", variant, type, n),
                     "fill",
                     {{"variant", variant}, {"type", type}, {"n", n}},
                     std::move(suites)});
  };
  add("plain", "c64", 25, {"smoke", "nightly"});
  add("tuned", "f32", 1'000'003, {"smoke", "nightly"});
  add("api", "c128", 100'001, {"smoke", "nightly"});
  for (const char* type : {"u8", "u16", "f32", "f64", "c128"}) add("plain", type, 1'000'003);
  for (const char* type : {"u8", "u16", "c64"}) add("api", type, 1'000'003);
  add("api", "f32", 25);
  add("tuned", "u8", 25);
  add("tuned", "u16", 100'001);
  add("tuned", "c128", 1'000'003);
  for (const char* variant : {"plain", "tuned", "api"}) {
    add(variant, "f32", 1 << 26);
    add(variant, "f32", 1 << 29, {"large"});
  }
  return cases;
}

}  // namespace

Workload fill_workload() {
  return {"fill", {"variant", "type", "n", "shape"}, {}, fill_cases, prepare_fill};
}

}  // namespace clbench::workloads
