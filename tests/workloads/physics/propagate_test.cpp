// The host's propagation, against closed forms and figures that syris 0.4 computed.

#include <gmock/gmock.h>

#include <numbers>

#include "workloads/propagate/reference.hpp"

namespace clbench::workloads::xray {
namespace {

using std::numbers::pi;
using Wave = std::vector<workloads::Complex>;

constexpr std::size_t side = 128;
constexpr double pitch = 4e-7;
constexpr Energy plastic{20, 6.665596288257803e-07, 2.853662028901028e-10};

Experiment sphere_at(double distance, bool mollifier) {
  return {side, pitch, 1.28e-5, distance, mollifier, {plastic}};
}

/// The quadrant of `field(x, y)`, with x and y in metres from the centre.
template <class Field>
Wave wave_of(Field field) {
  Wave wave;
  for (std::size_t row = 0; row < side / 2; ++row) {
    for (std::size_t column = 0; column < side / 2; ++column) {
      wave.emplace_back(field((static_cast<double>(column) - 63.5) * pitch,
                              (static_cast<double>(row) - 63.5) * pitch));
    }
  }
  return wave;
}

Wave carried(Wave wave, double distance, bool mollifier = false) {
  propagate(wave, side, optics_of(sphere_at(distance, mollifier), plastic));
  return wave;
}

double power_of(const Wave& wave) {
  double sum = 0;
  for (const workloads::Complex& value : wave) sum += std::norm(value);
  return sum;
}

void expect_intensity(const Wave& wave, const Wave& intensity, double tolerance) {
  for (std::size_t i = 0; i < wave.size(); ++i) {
    ASSERT_NEAR(std::norm(wave[i]), intensity[i].real(), tolerance) << i;
  }
}

TEST(Propagation, ConservesPowerUnlessMollified) {
  const Experiment experiment = sphere_at(0.5, false);
  const Wave wave = transmitted(experiment, optics_of(experiment, plastic));
  EXPECT_NEAR(power_of(carried(wave, 0.5)), power_of(wave), 1e-9);
  EXPECT_LT(power_of(carried(wave, 0.5, true)), power_of(wave) - 1);
  const Wave uniform(wave.size(), 1);
  expect_intensity(carried(uniform, 0.5, true), uniform, 1e-14);
}

TEST(Propagation, WidensAGaussianBeam) {
  const double waist = 5 * pitch;
  const double distance = 0.4;
  const double spread = 1 + std::pow(wavelength(20) * distance / (pi * waist * waist), 2);
  const auto gaussian = [&](double x, double y) {
    return std::exp(-(x * x + y * y) / waist / waist);
  };
  const auto widened = [&](double x, double y) {
    return std::pow(gaussian(x, y), 2 / spread) / spread;
  };
  expect_intensity(carried(wave_of(gaussian), distance), wave_of(widened), 1e-12);
}

TEST(Propagation, RepeatsAGratingAtTheTalbotDistance) {
  const double period = 16 * pitch;
  const double talbot = 2 * period * period / wavelength(20);
  const Wave slits = wave_of([&](double x, double) { return std::cos(2 * pi * x / period) > 0; });
  const Wave bars = wave_of([&](double x, double) { return std::cos(2 * pi * x / period) < 0; });
  expect_intensity(carried(slits, talbot), slits, 1e-10);
  expect_intensity(carried(slits, talbot / 2), bars, 1e-10);
}

TEST(Propagation, TurnsAWeakPhaseIntoContrastOfTheRightSign) {
  const double period = 16 * pitch;
  const double phase = 1e-4;
  const double contrast = 2 * phase * std::sin(pi * wavelength(20) * 0.2 / (period * period));
  const auto ripple = [&](double x) { return std::cos(2 * pi * x / period); };
  expect_intensity(
      carried(wave_of([&](double x, double) { return std::polar(1.0, phase * ripple(x)); }), 0.2),
      wave_of([&](double x, double) { return 1 + contrast * ripple(x); }), 4 * phase * phase);
}

TEST(Propagation, AtNoDistanceOnlyAbsorbs) {
  const double thickness = 2 * pitch * std::sqrt(32 * 32 - 0.5);
  EXPECT_NEAR(intensity_of(sphere_at(0, true)).back(),
              std::exp(-4 * pi / wavelength(20) * plastic.beta * thickness), 1e-14);
}

void expect_pixels(const Experiment& experiment, const std::array<double, 4>& expected) {
  const std::vector<double> image = intensity_of(experiment);
  const std::array got{image[quadrant_index(0, 0, side)], image[quadrant_index(33, 60, side)],
                       image[quadrant_index(63, 32, side)], image[quadrant_index(100, 70, side)]};
  EXPECT_THAT(got, ::testing::Pointwise(::testing::DoubleNear(1e-8), expected));
}

TEST(Propagation, MatchesSyris) {
  EXPECT_EQ(mollifier_width(sphere_at(0.5, true), 20), 84);
  expect_pixels(sphere_at(0.5, true),
                {1.00108864858, 0.894362947389, 0.96930890685, 1.36256832095});
  expect_pixels(sphere_at(0.1, false),
                {1.00000002077, 0.91079758119, 1.02594527944, 1.00534154101});
  Experiment three = sphere_at(0.4, true);
  three.energies = {{12, 1.8538371477916371e-06, 1.7877409552724544e-09},
                    plastic,
                    {28, 3.3994695058936497e-07, 1.1778245045945823e-10}};
  expect_pixels(three, {2.98729605651, 2.43189625506, 2.67025347197, 4.00649890478});
}

}  // namespace
}  // namespace clbench::workloads::xray
