#include "workloads/propagate/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "workloads/bounded.hpp"
#include "workloads/fft/passes.hpp"

namespace clbench::workloads::xray {
namespace {

/// The host's reference for this size takes 1.5 GB.
constexpr std::size_t max_side = 16384;
constexpr std::size_t max_energies = 1000;
/// About two minutes of the host's time.
constexpr double max_pixels_times_energies = 0x1p32;
/// Its square must fit the kernels' int.
constexpr double max_radius_in_pixels = 32768;

std::size_t side_from(const Parameters& parameters) {
  const std::size_t n = parameters.count("n", 2, max_side);
  if (n % 2 != 0) throw ParameterError("n", fmt::format("must be even, not {}", n));
  if (const std::size_t radix = fft_radices(n).back(); radix > max_fft_radix) {
    throw ParameterError("n", fmt::format("has the prime factor {}; the FFT takes none above {}",
                                          radix, max_fft_radix));
  }
  return n;
}

std::vector<Energy> energies_from(const Parameters& given) {
  // A refractive index holds for one energy only, so these three come together or not at all.
  const Parameters parameters =
      given.has("energy_kev")
          ? given
          : given.with_defaults({{"energy_kev", 20.0}, {"delta", 6.67e-7}, {"beta", 2.85e-10}});
  const std::size_t count = parameters.numbers("energy_kev").size();
  if (count == 0 || count > max_energies) {
    throw ParameterError("energy_kev", fmt::format("must list 1 to {} energies", max_energies));
  }
  const auto kev = bounded_list(parameters, "energy_kev", count, {1e-3, 1e4, "keV"});
  const auto delta = bounded_list(parameters, "delta", count, {-1, 1});
  const auto beta = bounded_list(parameters, "beta", count, {0, 1});
  const auto weight = parameters.has("weight")
                          ? bounded_list(parameters, "weight", count, {1e-12, 1e12})
                          : std::vector<double>(count, 1);
  std::vector<Energy> energies(count);
  for (std::size_t i = 0; i < count; ++i) energies[i] = {kev[i], delta[i], beta[i], weight[i]};
  return energies;
}

}  // namespace

double wavelength(double kev) {
  // In keV m. It is syris's value, which is below today's SI value by 1.1e-7 of itself.
  constexpr double planck_times_light_speed = 1.2398418421445e-9;
  return planck_times_light_speed / kev;
}

double mollifier_width(const Experiment& experiment, double kev) {
  const auto n = static_cast<double>(experiment.n);
  const double side = n * experiment.pixel;
  const double sine =
      side / 2 / std::sqrt(experiment.distance * experiment.distance + side * side / 4);
  return std::floor(std::clamp(2 * side * sine / wavelength(kev), 1.0, n));
}

Optics optics_of(const Experiment& experiment, const Energy& energy) {
  const double lambda = wavelength(energy.kev);
  const double radians_per_pixel = 2 * std::numbers::pi / lambda * 2 * experiment.pixel;
  const double side = static_cast<double>(experiment.n) * experiment.pixel;
  const double turns = lambda * experiment.distance / (2 * side * side);
  const double width = mollifier_width(experiment, energy.kev);
  return {.attenuation = radians_per_pixel * energy.beta,
          .phase_lag = radians_per_pixel * energy.delta,
          .chirp = static_cast<std::uint64_t>(std::ldexp(turns - std::floor(turns), 64)),
          .damping = experiment.mollifier ? 4 * std::numbers::ln10 / (width * width) : 0};
}

Experiment experiment_from(const Parameters& given) {
  const Parameters parameters =
      given.with_defaults({{"pixel", 4e-7}, {"distance", 0.5}, {"mollifier", true}});
  Experiment experiment{.n = side_from(parameters),
                        .pixel = bounded(parameters, "pixel", {1e-12, 1, "m"}),
                        .distance = bounded(parameters, "distance", {0, 1e6, "m"}),
                        .mollifier = parameters.flag("mollifier"),
                        .energies = energies_from(parameters)};
  const auto n = static_cast<double>(experiment.n);
  experiment.radius =
      parameters.has("radius")
          ? bounded(parameters, "radius", {0, max_radius_in_pixels * experiment.pixel, "m"})
          : n / 4 * experiment.pixel;
  if (n * n * static_cast<double>(experiment.energies.size()) > max_pixels_times_energies) {
    throw ParameterError(
        "energy_kev", fmt::format("lists too many energies for the host to check: at most {} for "
                                  "n = {}",
                                  std::floor(max_pixels_times_energies / (n * n)), n));
  }
  return experiment;
}

}  // namespace clbench::workloads::xray
