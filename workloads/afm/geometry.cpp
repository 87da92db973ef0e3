#include "workloads/afm/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "workloads/afm/xyz.hpp"
#include "workloads/bounded.hpp"
#include "workloads/fft/passes.hpp"

namespace clbench::workloads::afm {
namespace {

constexpr Bounds coordinates{-max_coordinate, max_coordinate, "angstroms"};
constexpr Bounds axis_lengths{1, 65536};
/// The field alone is then 4 GB of floats.
constexpr std::size_t max_nodes = std::size_t{1} << 28;
/// The host transforms these grids whole, in 1.5 GB.
constexpr std::size_t max_transformed_nodes = std::size_t{1} << 25;
constexpr std::size_t max_scan_points = std::size_t{1} << 26;

Vector vector_from(const Parameters& parameters, const std::string& key, Bounds bounds) {
  const auto list = bounded_list(parameters, key, 3, bounds);
  return {list[0], list[1], list[2]};
}

Counts counts_from(const Parameters& parameters, const std::string& key, std::size_t most) {
  const auto n = bounded_counts(parameters, key, 3, axis_lengths);
  if (n[0] * n[1] * n[2] > most) {
    throw ParameterError(key, fmt::format("makes {} points; the host can check {} at most",
                                          n[0] * n[1] * n[2], most));
  }
  return {n[0], n[1], n[2]};
}

struct Extent {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

Extent extent_of(const Sample& sample, std::size_t axis) {
  Extent extent;
  for (const Atom& atom : sample.atoms) {
    extent = {std::min(extent.low, atom.position[axis]),
              std::max(extent.high, atom.position[axis])};
  }
  return extent;
}

}  // namespace

std::vector<Vector> images_from(const Parameters& parameters, const Sample& sample) {
  if (!parameters.has("images.n") && !parameters.has("images.a") && !parameters.has("images.b")) {
    return {};
  }
  const auto n = bounded_counts(parameters, "images.n", 2, {0, 100});
  const auto cell_vector = [&](const std::string& key, std::size_t which) {
    if (parameters.has(key)) return vector_from(parameters, key, {-1e3, 1e3, "angstroms"});
    if (sample.cell) return (*sample.cell)[which];
    if (n[which] == 0) return Vector{};
    throw ParameterError(key, "is missing, and the sample has no cell of its own");
  };
  const Vector a = cell_vector("images.a", 0);
  const Vector b = cell_vector("images.b", 1);
  std::vector<Vector> shifts;
  for (int i = -static_cast<int>(n[0]); i <= static_cast<int>(n[0]); ++i) {
    for (int j = -static_cast<int>(n[1]); j <= static_cast<int>(n[1]); ++j) {
      if (i == 0 && j == 0) continue;
      shifts.push_back({i * a[0] + j * b[0], i * a[1] + j * b[1], i * a[2] + j * b[2]});
    }
  }
  return shifts;
}

Grid grid_from(const Parameters& parameters, const Sample& sample, Model model) {
  constexpr double margin = 4;
  const bool transformed = model != Model::point_charges;
  Grid grid{.step = bounded(parameters.with_defaults({{"grid.step", 0.1}}), "grid.step",
                            {0.01, 10, "angstroms"})};
  // A transformed grid must hold the sample's densities; the other only the probe's path.
  const double bottom = extent_of(sample, 2).high + (transformed ? -3 : 0.6);
  std::vector<double> covering;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Extent extent = extent_of(sample, axis);
    const double span = axis < 2 ? extent.high - extent.low + 2 * margin : transformed ? 12.5 : 6.3;
    covering.push_back(16 * std::ceil(span / grid.step / 16));
  }
  grid.n = counts_from(parameters.with_defaults({{"grid.n", covering}}), "grid.n",
                       transformed ? max_transformed_nodes : max_nodes);
  for (const std::size_t n : grid.n) {
    if (transformed && n > 1 && fft_radices(n).back() > max_fft_radix) {
      throw ParameterError("grid.n", fmt::format("holds {}; the FFT takes no prime factor above {}",
                                                 n, max_fft_radix));
    }
  }
  const auto centred = [&](std::size_t axis) {
    const Extent extent = extent_of(sample, axis);
    return (extent.low + extent.high - grid.step * static_cast<double>(grid.n[axis])) / 2;
  };
  grid.origin = parameters.has("grid.origin") ? vector_from(parameters, "grid.origin", coordinates)
                                              : Vector{centred(0), centred(1), bottom};
  return grid;
}

std::optional<Scan> scan_from(const Parameters& given, const Sample& sample, const Grid& grid) {
  const auto of_scan = [](const auto& entry) { return entry.first.starts_with("scan."); };
  if (given.has("scan") ? !given.flag("scan") : std::ranges::none_of(given.values(), of_scan)) {
    return std::nullopt;
  }
  const Parameters parameters = given.with_defaults({{"scan.step", std::vector{0.2, 0.2, 0.1}},
                                                     {"scan.df_steps", 10.0},
                                                     {"scan.f0", 30300.0},
                                                     {"scan.k0", 1800.0},
                                                     {"tip.length", 3.0},
                                                     {"tip.k_lat", 0.25},
                                                     {"tip.k_rad", 30.0}});
  Scan scan{.step = vector_from(parameters, "scan.step", {1e-4, 100, "angstroms"}),
            .length = bounded(parameters, "tip.length", {0.1, 100, "angstroms"}),
            .k_lat = bounded(parameters, "tip.k_lat", {0, 1e4, "N/m"}),
            .k_rad = bounded(parameters, "tip.k_rad", {1e-3, 1e4, "N/m"}),
            .df_steps = parameters.count("scan.df_steps", 3, 1000),
            .f0 = bounded(parameters, "scan.f0", {1, 1e9, "Hz"}),
            .k0 = bounded(parameters, "scan.k0", {1e-3, 1e9, "N/m"})};

  const auto period = [&](std::size_t axis) {
    return grid.step * static_cast<double>(grid.n[axis]);
  };
  const auto covering = [&](std::size_t axis) {
    return std::max(1.0, std::floor((period(axis) - 2) / scan.step[axis]));
  };
  const std::vector<double> points{covering(0), covering(1),
                                   static_cast<double>(scan.df_steps + 10)};
  scan.n = counts_from(parameters.with_defaults({{"scan.n", points}}), "scan.n", max_scan_points);
  if (scan.n[2] < scan.df_steps) {
    throw ParameterError("scan.n", fmt::format("has {} heights, but df_steps needs at least {}",
                                               scan.n[2], scan.df_steps));
  }

  constexpr double closest_approach = 2.9;
  const auto travel = [&](std::size_t axis) {
    return scan.step[axis] * static_cast<double>(scan.n[axis] - 1);
  };
  scan.first = parameters.has("scan.first")
                   ? vector_from(parameters, "scan.first", coordinates)
                   : Vector{grid.origin[0] + (period(0) - travel(0)) / 2,
                            grid.origin[1] + (period(1) - travel(1)) / 2,
                            extent_of(sample, 2).high + closest_approach + scan.length + travel(2)};
  return scan;
}

}  // namespace clbench::workloads::afm
