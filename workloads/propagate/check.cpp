#include "workloads/propagate/check.hpp"

#include <algorithm>
#include <numeric>

#include "plans/element_checker.hpp"
#include "workloads/dump/npy.hpp"
#include "workloads/dump/png.hpp"
#include "workloads/propagate/reference.hpp"
#include "workloads/real.hpp"

namespace clbench::workloads::xray {
namespace {

/// OpenCL's sqrt is within 3 ULPs; its argument, the constant and their product add half each.
constexpr double ulps_per_radian = 4.5;
/// exp (3), sincos (4) and their product, in the transmission and in each axis's propagator,
/// whose angle is rounded too.
constexpr double ulps_of_functions = 8 + 2 * 10;

class IntensityCheck : public Check {
 public:
  IntensityCheck(const Parameters& parameters, const Plan& plan)
      : experiment_(experiment_from(parameters)),
        type_(real_type(parameters)),
        buffer_(plan.find("intensity").value()),
        kernel_(parameters.text("kernel")) {
    if (!parameters.flag("stages")) return;
    for (const char* name : {"transmission", "propagator"}) stages_[name] = plan.find(name).value();
  }

  Reference reference() const override { return intensity_of(experiment_); }

  std::optional<Mismatch> compare(const Outputs& outputs,
                                  const Reference& reference) const override {
    const std::size_t n = experiment_.n;
    const double allowed = tolerance(reference);
    ElementChecker checker(outputs, buffer_, type_, "intensity", kernel_);
    for (std::size_t row = 0; row < n; ++row) {
      for (std::size_t column = 0; column < n; ++column) {
        checker.expect_near(row * n + column, reference[quadrant_index(row, column, n)], allowed);
      }
    }
    return checker.mismatch();
  }

  std::vector<Picture> pictures(const Outputs& outputs, const Reference& reference) const override {
    const Raster got = image(outputs);
    if (!compare(outputs, reference)) return {thumbnail("intensity", got)};
    const double allowed = tolerance(reference);
    const auto error = [&](std::size_t row, std::size_t column) {
      const double expected = reference[quadrant_index(row, column, got.width)];
      return std::abs(got.value(row, column) - expected) / allowed;
    };
    return {thumbnail("intensity", got), difference_picture({got.width, got.height, error})};
  }

  void dump(const Outputs& outputs, const std::filesystem::path& folder) const override {
    write_npy(folder / "intensity.npy", type_, {experiment_.n, experiment_.n},
              outputs.view<std::uint8_t>(buffer_));
    write_png(folder / "intensity.png", image(outputs));
    for (const auto& [name, buffer] : stages_) {
      write_npy(folder / (name + ".npy"), type_, {experiment_.n, experiment_.n, 2},
                outputs.view<std::uint8_t>(buffer));
    }
  }

 private:
  /// A transform spreads its errors over the image, so one tolerance serves every pixel.
  double tolerance(const Reference& reference) const {
    double free_space = 0;
    for (const Energy& energy : experiment_.energies) free_space += energy.weight;
    return relative_tolerance(experiment_, type_) *
           std::max(free_space, std::ranges::max(reference));
  }

  Raster image(const Outputs& outputs) const {
    const std::size_t n = experiment_.n;
    return {n, n,
            [n, values = Reals(outputs, buffer_, type_)](std::size_t row, std::size_t column) {
              return values[row * n + column];
            }};
  }

  Experiment experiment_;
  Scalar type_;
  BufferId buffer_;
  std::string kernel_;
  std::map<std::string, BufferId> stages_;
};

}  // namespace

double relative_tolerance(const Experiment& experiment, Scalar type) {
  double amplitude_ulps = ulps_of_functions;
  if (experiment.distance > 0) {
    double radians = 0;
    for (const Energy& energy : experiment.energies) {
      radians = std::max(radians, std::abs(optics_of(experiment, energy).phase_lag) *
                                      experiment.radius / experiment.pixel);
    }
    // A pass rounds about as often as its radix. The roundings of all four transforms are
    // independent, so they add in quadrature; the worst pixel is allowed twice their sum.
    const auto radices = fft_radices(experiment.n);
    const auto roundings = 4 * std::accumulate(radices.begin(), radices.end(), std::size_t{0});
    amplitude_ulps += ulps_per_radian * radians + 2 * std::sqrt(roundings);
  }
  return ulp_of(type) * (2 * amplitude_ulps + static_cast<double>(experiment.energies.size()) / 2);
}

std::unique_ptr<Check> intensity_check(const Parameters& parameters, const Plan& plan) {
  return make_check<IntensityCheck>(parameters, plan);
}

}  // namespace clbench::workloads::xray
