#include "workloads/afm/setup.hpp"

#include <fmt/format.h>

#include "workloads/afm/geometry.hpp"
#include "workloads/afm/xyz.hpp"
#include "workloads/bounded.hpp"

namespace clbench::workloads::afm {
namespace {

constexpr std::size_t max_atoms_with_images = 1'000'000;
/// The host sums the potential and the density on every node: about a minute's work.
constexpr double max_transformed_pairs = 4e9;
constexpr Bounds tip_charges{-100, 100};

Sample sample_from(const Parameters& parameters) {
  if (parameters.has("xyz")) {
    if (parameters.has("sample")) throw ParameterError("sample", "cannot stand beside 'xyz'");
    return parse_xyz(parameters.text("xyz.text"), parameters.text("xyz"));
  }
  if (!parameters.has("sample")) {
    throw ParameterError("xyz", "is missing; give a file, or a built-in 'sample'");
  }
  const std::string& name = parameters.choice("sample", {"pyridine", "ptcda", "graphene"});
  return name == "pyridine" ? pyridine() : name == "ptcda" ? ptcda() : graphene();
}

Element probe_from(const Parameters& parameters) {
  const bool named = std::holds_alternative<std::string>(parameters.values().at("probe"));
  const std::string name =
      named ? parameters.text("probe") : std::to_string(parameters.count("probe", 1, 118));
  if (const auto element = element_named(name)) return *element;
  throw ParameterError("probe", fmt::format("must be one of {}, not '{}'", known_elements(), name));
}

/// The s, pz or dz2 tip as charges that give its monopole, dipole or quadrupole.
std::vector<TipCharge> charges_from(const Parameters& parameters) {
  const std::string& kind = parameters.choice("tip.kind", {"s", "pz", "dz2"});
  const double q = bounded(parameters, "tip.charge", tip_charges);
  if (q == 0) return {};
  if (kind == "s") return {{0, q}};
  if (kind == "pz") return {{0.1, 10 * q}, {-0.1, -10 * q}};
  return {{0.1, 100 * q}, {0, -200 * q}, {-0.1, 100 * q}};
}

Multipole multipole_from(const Parameters& given) {
  Parameters::Map values{{"tip.s", 0.0}, {"tip.pz", 0.0}, {"tip.dz2", 0.0}};
  if (!given.has("tip.s") && !given.has("tip.pz") && !given.has("tip.dz2")) {
    values["tip." + given.choice("tip.kind", {"s", "pz", "dz2"})] =
        bounded(given, "tip.charge", tip_charges);
  }
  const Parameters parameters = given.with_defaults(Parameters(values));
  return {bounded(parameters, "tip.s", tip_charges), bounded(parameters, "tip.pz", tip_charges),
          bounded(parameters, "tip.dz2", tip_charges),
          bounded(parameters, "tip.sigma", {0.01, 100, "angstroms"})};
}

Overlap overlap_from(const Parameters& given) {
  const std::vector<double> carbon_monoxide{6, 0, 0, 0, 4, 0, 0, 1.15};
  const Parameters parameters = given.with_defaults(
      {{"pauli.a", 18.0}, {"pauli.b", 1.0}, {"pauli.alpha", 4.2}, {"pauli.tip", carbon_monoxide}});
  Overlap overlap{bounded(parameters, "pauli.a", {0, 1e4}),
                  bounded(parameters, "pauli.b", {0.5, 2}),
                  bounded(parameters, "pauli.alpha", {0.1, 20})};
  const std::size_t count = parameters.numbers("pauli.tip").size();
  const auto list = bounded_list(parameters, "pauli.tip", count, {-100, 100});
  for (std::size_t i = 0; i + 3 < count && list[i] > 0; i += 4) {
    overlap.tip.push_back({{list[i + 1], list[i + 2], list[i + 3]}, list[i]});
  }
  if (count == 0 || count > 400 || count != 4 * overlap.tip.size()) {
    throw ParameterError("pauli.tip",
                         "must list electrons (above 0), x, y and z for 1 to 100 centres");
  }
  return overlap;
}

/// A key that the model would ignore is a mistake.
void refuse_unused(const Parameters& given, Model model) {
  const bool by_kind = given.has("tip.kind") || given.has("tip.charge");
  for (const auto& [key, value] : given.values()) {
    const bool coefficient = key == "tip.s" || key == "tip.pz" || key == "tip.dz2";
    if (key.starts_with("pauli.") && model != Model::fdbm) {
      throw ParameterError(key, "needs model = \"fdbm\"");
    }
    if ((coefficient || key == "tip.sigma") && model == Model::point_charges) {
      throw ParameterError(key, R"(needs model = "hartree" or "fdbm")");
    }
    if (coefficient && by_kind) throw ParameterError(key, "cannot stand beside 'kind' or 'charge'");
  }
}

}  // namespace

std::vector<std::string> setup_keys() {
  return {"model",      "sample",     "xyz",       "probe",    "van_der_waals", "grid.origin",
          "grid.step",  "grid.n",     "images.a",  "images.b", "images.n",      "tip.kind",
          "tip.charge", "tip.s",      "tip.pz",    "tip.dz2",  "tip.sigma",     "tip.length",
          "tip.k_lat",  "tip.k_rad",  "pauli.a",   "pauli.b",  "pauli.alpha",   "pauli.tip",
          "scan",       "scan.first", "scan.step", "scan.n",   "scan.df_steps", "scan.f0",
          "scan.k0"};
}

Setup setup_from(const Parameters& given) {
  const Parameters parameters = given.with_defaults({{"model", "point_charges"},
                                                     {"probe", "O"},
                                                     {"van_der_waals", true},
                                                     {"tip.kind", "dz2"},
                                                     {"tip.charge", -0.1},
                                                     {"tip.sigma", 0.71}});
  const std::string& name = parameters.choice("model", {"point_charges", "hartree", "fdbm"});
  const Model model = name == "fdbm"      ? Model::fdbm
                      : name == "hartree" ? Model::hartree
                                          : Model::point_charges;
  refuse_unused(given, model);
  const Sample sample = sample_from(parameters);
  Setup setup{.model = model,
              .atoms = sample.atoms,
              .images = images_from(parameters, sample),
              .probe = probe_from(parameters),
              .van_der_waals = parameters.flag("van_der_waals"),
              .grid = grid_from(parameters, sample, model)};
  setup.scan = scan_from(parameters, sample, setup.grid);
  if (setup.atoms_with_images() > max_atoms_with_images) {
    throw ParameterError("images.n", fmt::format("makes {} atoms; the limit is {}",
                                                 setup.atoms_with_images(), max_atoms_with_images));
  }
  if (model == Model::point_charges) {
    setup.charges = charges_from(parameters);
    return setup;
  }
  const auto pairs = static_cast<double>(setup.grid.nodes() * setup.atoms.size());
  if (pairs > max_transformed_pairs) {
    throw ParameterError("grid.n", fmt::format("makes {:.2g} atom-node pairs; the host can check "
                                               "{:.2g} at most for this model",
                                               pairs, max_transformed_pairs));
  }
  setup.multipole = multipole_from(parameters);
  if (model == Model::fdbm) setup.overlap = overlap_from(parameters);
  return setup;
}

}  // namespace clbench::workloads::afm
