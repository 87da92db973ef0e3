#include <fmt/format.h>

#include "workloads/afm/check.hpp"
#include "workloads/families.hpp"

namespace clbench::workloads::afm {
namespace {

/// An item is an atom-node pair. Rates count the sums over pairs only, whatever else is timed.
Work work_of(const Setup& setup, Scalar type) {
  const auto nodes = static_cast<double>(setup.grid.nodes());
  const double pairs = nodes * static_cast<double>(setup.atoms_with_images());
  return {.bytes = 4 * nodes * static_cast<double>(size_of(type)),
          .flops = pairs * static_cast<double>(22 + 12 * setup.charges.size()),
          .items = pairs};
}

Recipe prepare(const Parameters& given, const DeviceFacts& device) {
  Setup setup = setup_from(given);
  const bool tunable = setup.model != Model::fdbm;
  const Parameters parameters =
      given.with_defaults({{"variant", tunable ? "tuned" : "plain"}, {"type", "f32"}});
  const bool tuned = parameters.choice("variant", {"plain", "tuned"}) == "tuned";
  if (tuned && !tunable) throw ParameterError("variant", "must be plain for the fdbm model");
  const Scalar type = real_type(parameters);
  const Shape shape = shape_for(parameters, device);
  if (auto skip = lacking(type, device)) return *skip;

  Plan plan{.work = work_of(setup, type)};
  const std::string kernel = add_steps(plan, setup, Pairs(setup, type),
                                       tuned ? std::optional(shape) : std::nullopt, device);
  plan.oracle.check = {"afm", parameters.with_defaults({{"kernel", kernel}})};
  return plan;
}

struct CaseGrid {
  double step;
  std::vector<double> n;
};

/// What a case's id calls its physics: a tip, a model, or a scan over one.
Parameters physics_named(const std::string& name) {
  if (name == "lj") return {{"tip.charge", 0.0}};
  if (name == "hartree" || name == "fdbm") return {{"model", name}, {"tip.dz2", -0.05}};
  return {{"tip.kind", name}, {"tip.charge", -0.05}};
}

std::vector<Case> cases() {
  std::vector<Case> all;
  const auto add = [&](const char* variant, const char* type, const std::string& sample,
                       const char* physics, const CaseGrid& grid, double scan_side = 0,
                       std::vector<std::string> suites = {"nightly"}) {
    Parameters::Map values{{"variant", variant},
                           {"type", type},
                           {"sample", sample},
                           {"grid.step", grid.step},
                           {"grid.n", grid.n}};
    if (sample == "graphene") values["images.n"] = std::vector{1.0, 1.0};
    std::string id = fmt::format("afm/{}/{}/{}/{}", variant, type, sample, physics);
    if (scan_side > 0) {
      const auto step = [&](std::size_t axis) {
        return (grid.step * grid.n[axis] - 3) / scan_side;
      };
      values["scan.step"] = std::vector{step(0), step(1), 0.1};
      values["scan.n"] = std::vector{scan_side, scan_side, 20.0};
      id += fmt::format("/scan:{}", scan_side);
    }
    all.push_back({id + fmt::format("/nodes:{}", grid.n[0] * grid.n[1] * grid.n[2]), "afm",
                   physics_named(physics).with_defaults(Parameters(values)), std::move(suites)});
  };
  const CaseGrid tiny{0.8, {16, 16, 8}};
  const CaseGrid small{0.25, {50, 45, 25}};
  const CaseGrid medium{0.2, {100, 80, 32}};
  const CaseGrid fine{0.1, {200, 160, 64}};
  const CaseGrid huge{0.025, {512, 512, 256}};
  const CaseGrid small_box{0.25, {48, 50, 45}};
  const CaseGrid box{0.2, {100, 80, 64}};

  add("plain", "f32", "pyridine", "dz2", small, 24, {"smoke", "nightly"});
  add("tuned", "f32", "ptcda", "lj", medium, 0, {"smoke", "nightly"});
  for (const char* variant : {"plain", "tuned"}) {
    add(variant, "f32", "pyridine", "lj", tiny);
    add(variant, "f32", "ptcda", "lj", fine);
    add(variant, "f32", "ptcda", "dz2", medium);
    add(variant, "f64", "pyridine", "pz", small);
    add(variant, "f32", "graphene", "s", small);
    add(variant, "f32", "graphene", "lj", huge, 0, {"large"});
  }
  add("tuned", "f32", "pyridine", "lj", {0.05, {256, 256, 64}});
  add("tuned", "f64", "ptcda", "lj", medium);
  add("tuned", "f32", "ptcda", "dz2", medium, 64);
  add("tuned", "f32", "graphene", "dz2", small, 24);
  add("tuned", "f32", "graphene", "dz2", huge, 512, {"large"});
  add("plain", "f32", "pyridine", "hartree", small_box);
  add("tuned", "f32", "ptcda", "hartree", box, 24);
  add("plain", "f32", "pyridine", "fdbm", small_box, 24);
  add("plain", "f64", "pyridine", "fdbm", small_box, 24);
  return all;
}

}  // namespace
}  // namespace clbench::workloads::afm

namespace clbench::workloads {

Workload afm_workload() {
  std::vector<std::string> keys = afm::setup_keys();
  keys.insert(keys.end(), {"variant", "type", "shape"});
  return {"afm", keys, {"xyz"}, afm::cases, afm::prepare, afm::simulation_check};
}

}  // namespace clbench::workloads
