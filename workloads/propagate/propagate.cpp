#include <fmt/format.h>

#include <cmath>

#include "workloads/families.hpp"
#include "workloads/propagate/check.hpp"
#include "workloads/propagate/pipeline.hpp"

namespace clbench::workloads::xray {
namespace {

/// A check that allows more than this would pass a wrong image.
constexpr double max_relative_tolerance = 0.01;

std::string variant_from(const Parameters& parameters, const Experiment& experiment, bool stages) {
  const char* obstacle = !tunable(experiment.n)     ? "an n with no prime factor above 5"
                         : experiment.distance == 0 ? "a distance above 0"
                                                    : nullptr;
  if (!parameters.has("variant")) return obstacle != nullptr || stages ? "plain" : "tuned";
  const std::string& variant = parameters.choice("variant", {"plain", "tuned", "clfft"});
  if (variant != "plain" && obstacle != nullptr) {
    throw ParameterError("variant", fmt::format("{} needs {}; use plain", variant, obstacle));
  }
  if (variant != "plain" && stages) throw ParameterError("stages", "needs the plain variant");
  return variant;
}

/// The least that any variant does: the customary 5 N log2 N for each transform, and one image.
Work work_of(const Experiment& experiment, Scalar type) {
  const auto pixels = static_cast<double>(experiment.n * experiment.n);
  const double items = pixels * static_cast<double>(experiment.energies.size());
  const bool propagates = experiment.distance > 0;
  return {.bytes = items * static_cast<double>(size_of(type)) * (propagates ? 5 : 1),
          .flops = items * (propagates ? 10 * std::log2(pixels) + 10 : 4),
          .items = items};
}

Recipe prepare(const Parameters& given, const DeviceFacts& device) {
  const Parameters parameters = given.with_defaults({{"type", "f32"}, {"stages", false}});
  const Experiment experiment = experiment_from(parameters);
  const Scalar type = real_type(parameters);
  const Shape shape = shape_for(parameters, device);
  const bool stages = parameters.flag("stages");
  const std::string variant = variant_from(parameters, experiment, stages);
  if (relative_tolerance(experiment, type) > max_relative_tolerance) {
    throw ParameterError("delta", fmt::format("shifts the phase by more than {} can resolve",
                                              parameters.text("type")));
  }
  if (auto skip = lacking(type, device)) return *skip;

  Plan plan{.work = work_of(experiment, type)};
  const BufferId intensity = plan.add(
      {.name = "intensity", .bytes = experiment.n * experiment.n * size_of(type), .output = true});
  const Pipeline pipeline{experiment, type, device, intensity};
  if (variant == "tuned") {
    add_tuned_steps(plan, pipeline, shape);
  } else {
    add_plain_steps(plan, pipeline, variant == "plain" ? Transforms::plain : Transforms::clfft);
  }
  plan.oracle.check = {"propagate",
                       parameters.with_defaults({{"kernel", kernel_of(plan.steps.back())}})};
  if (stages) add_stage_dumps(plan, pipeline);
  return plan;
}

/// Energies from 10 keV up, through a plastic whose index follows the usual power laws.
Parameters spectrum(std::size_t count) {
  std::vector<double> kev(count);
  std::vector<double> delta(count);
  std::vector<double> beta(count);
  for (std::size_t i = 0; i < count; ++i) {
    kev[i] = 10 + 20 * static_cast<double>(i) / static_cast<double>(count);
    delta[i] = 2.67e-4 / (kev[i] * kev[i]);
    beta[i] = 3.7e-5 / (kev[i] * kev[i] * kev[i] * kev[i]);
  }
  return {{"energy_kev", kev}, {"delta", delta}, {"beta", beta}};
}

std::vector<Case> cases() {
  std::vector<Case> all;
  const std::vector<std::string> nightly{"nightly"};
  const std::vector<std::string> smoke{"smoke", "nightly"};
  const auto add = [&](const char* variant, const char* type, std::int64_t n,
                       const std::vector<std::string>& suites, const char* suffix = "",
                       const Parameters& more = {}) {
    all.push_back({fmt::format("propagate/{}/{}/n:{}{}", variant, type, n, suffix), "propagate",
                   more.with_defaults({{"variant", variant}, {"type", type}, {"n", n}}), suites});
  };
  add("plain", "f32", 120, smoke, "/energies:3", spectrum(3));
  for (const int n : {64, 256, 1000, 1024}) add("plain", "f32", n, nightly);
  add("plain", "f32", 128, nightly, "/mollifier:off", {{"mollifier", false}, {"distance", 0.1}});
  add("plain", "f32", 1024, nightly, "/distance:0", {{"distance", 0.0}});
  for (const int n : {64, 360}) add("plain", "f64", n, nightly);
  add("plain", "f32", 4096, {"large"});

  add("tuned", "f32", 256, smoke);
  for (const int n : {64, 360, 1000, 1024, 2048, 4096}) add("tuned", "f32", n, nightly);
  add("tuned", "f32", 1024, nightly, "/energies:20",
      spectrum(20).with_defaults({{"distance", 2.0}}));
  for (const int n : {360, 1024}) add("tuned", "f64", n, nightly);
  add("tuned", "f64", 4096, {"large"});
#ifdef CLBENCH_HAS_CLFFT
  add("clfft", "f32", 1024, nightly);
  add("clfft", "f64", 1024, {"large"});
  add("clfft", "f32", 4096, {"large"});
#endif
  return all;
}

}  // namespace
}  // namespace clbench::workloads::xray

namespace clbench::workloads {

Workload propagate_workload() {
  return {"propagate",
          {"variant", "type", "shape", "n", "pixel", "radius", "distance", "energy_kev", "delta",
           "beta", "weight", "mollifier", "stages"},
          {},
          xray::cases,
          xray::prepare,
          xray::intensity_check};
}

}  // namespace clbench::workloads
