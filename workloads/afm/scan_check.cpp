// Where a minimiser stops depends on each rounding on its way, so no single position can be
// predicted. What holds for every point is that Fz and the net force are those at the position that
// the device reports. That it minimised as specified shows over many points.

#include <numeric>

#include "plans/element_checker.hpp"
#include "workloads/afm/check.hpp"
#include "workloads/afm/relaxation.hpp"

namespace clbench::workloads::afm {
namespace {

/// The host repeats the minimiser on about this many points.
constexpr std::size_t replayed_points = 1000;
/// In eV per angstrom: ten times the force at which the minimiser stops.
constexpr double replay_tolerance = 1e-3;
/// In angstroms: more than a float's rounding. A point that this moves is left out as unstable.
constexpr double replay_nudge = 1e-5;
/// A probe that can snap either way may still do so on the device alone.
constexpr double stray_share = 0.25;

class ScanJudge {
 public:
  ScanJudge(const Simulation& simulation, const Outputs& outputs, const ErrorSink& sink)
      : scan_(simulation.setup.scan.value()),
        buffers_(simulation.results.scan.value()),
        type_(simulation.pairs.type),
        outputs_(outputs),
        sink_(sink),
        relaxation_(simulation.setup.grid, scan_,
                    Reals(outputs, simulation.results.fields.back().buffer, type_), type_) {}

  std::optional<Mismatch> forces() const {
    ElementChecker fz(outputs_, buffers_.fz, type_, "fz", "relax");
    ElementChecker probe(outputs_, buffers_.probe, type_, "probe", "relax");
    // Bounds the host's time when everything is wrong.
    std::size_t blamed_columns = 0;
    for (std::size_t column = 0; column < scan_.columns(); ++column) {
      std::vector<Settled> replay;
      for (std::size_t height = 0; height < scan_.n[2]; ++height) {
        const std::size_t i = column * scan_.n[2] + height;
        const Vector at{probe.got(4 * i), probe.got(4 * i + 1), probe.got(4 * i + 2)};
        const Balance balance = relaxation_.balance(at, relaxation_.apex(column, height));
        const double net = length_of(balance.net);
        const bool right = std::abs(fz.got(i) - balance.sample[2]) <= balance.sample_tolerance &&
                           std::abs(probe.got(4 * i + 3) - net) <= balance.net_tolerance;
        if (!right && replay.empty() && blamed_columns < replayed_points) {
          replay = relaxation_.descend(column);
          blamed_columns += replay[height].crashed ? 0 : 1;
        }
        if (!replay.empty() && replay[height].crashed) break;
        // With no position to go by, the host's own result says what was expected.
        const bool lost = std::isnan(balance.sample[2]) && !replay.empty();
        expect(fz, column, i, lost ? replay[height].fz : balance.sample[2],
               lost ? replay_tolerance : balance.sample_tolerance);
        expect(probe, column, 4 * i + 3, net, balance.net_tolerance);
      }
    }
    return fz.mismatch() ? fz.mismatch() : probe.mismatch();
  }

  std::optional<Mismatch> minima() const {
    ElementChecker fz(outputs_, buffers_.fz, type_, "fz", "relax");
    std::size_t stride = divide_up(scan_.columns() * scan_.n[2], replayed_points);
    while (std::gcd(stride, scan_.columns()) != 1) ++stride;
    for (std::size_t column = 0; column < scan_.columns(); column += stride) {
      const auto replay = relaxation_.descend(column);
      const auto nudged = relaxation_.descend(column, replay_nudge);
      for (std::size_t height = 0; height < scan_.n[2] && !replay[height].crashed; ++height) {
        if (std::abs(replay[height].fz - nudged[height].fz) > replay_tolerance / 4) break;
        expect(fz, column, column * scan_.n[2] + height, replay[height].fz, replay_tolerance);
      }
    }
    auto found = fz.mismatch();
    const bool many = found && static_cast<double>(found->count) >
                                   stray_share * static_cast<double>(found->total);
    return many ? found : std::nullopt;
  }

  std::optional<Mismatch> frequency_shifts() const {
    ElementChecker df(outputs_, buffers_.df, type_, "df", "frequency_shift");
    const Reals fz(outputs_, buffers_.fz, type_);
    const std::vector<double> weights = df_weights(scan_);
    const double ulp = ulp_of(type_);
    for (std::size_t i = 0; i < df.size(); ++i) {
      const std::size_t column = i / scan_.df_heights();
      const std::size_t first = column * scan_.n[2] + i % scan_.df_heights();
      double sum = 0;
      double ulps = ulp;
      for (std::size_t j = 0; j < weights.size(); ++j) {
        const double term = weights[j] * (fz[first + j] - fz[first + j + 1]);
        sum += term;
        ulps += 2 * std::abs(term) + std::abs(sum);
      }
      // Only a crashed probe's forces overflow.
      if (ulps < 1e30) expect(df, column, i, sum, ulp * ulps);
    }
    return df.mismatch();
  }

 private:
  void expect(ElementChecker& checker, std::size_t column, std::size_t index, double expected,
              double tolerance) const {
    checker.expect_near(index, expected, tolerance);
    if (!sink_) return;
    sink_(column / scan_.n[1], column % scan_.n[1],
          std::abs(checker.got(index) - expected) / tolerance);
  }

  const Scan& scan_;
  const ScanOutputs& buffers_;
  Scalar type_;
  const Outputs& outputs_;
  const ErrorSink& sink_;
  Relaxation relaxation_;
};

}  // namespace

std::optional<Mismatch> compare_scan(const Simulation& simulation, const Outputs& outputs,
                                     const ErrorSink& sink) {
  const ScanJudge judge(simulation, outputs, sink);
  if (auto mismatch = judge.forces()) return mismatch;
  if (auto mismatch = judge.frequency_shifts()) return mismatch;
  return judge.minima();
}

}  // namespace clbench::workloads::afm
