#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>
#include "harness/judge/reference/numbers.hpp"

namespace clbench::referee {

/// Work-groups, by their linear index.
using Groups = std::set<std::uint64_t>;

/// Why any value of a number is allowed.
enum class Openness : std::uint8_t {
  none,
  undefined,    ///< It changes with unset memory or with an undefined result.
  unspecified,  ///< It depends on a choice of the driver's, or on work-groups that did not run.
};

/// A number that a run left with other bits than the first simulation did.
struct Deviation {
  std::size_t buffer = 0;
  std::size_t offset = 0;
  Scalar type = Scalar::u8;
  Bits got = 0;
  Bits expected = 0;
};

/// Returns how far a deviation is off beside its value, between 0 and 1.
double severity_of(const Deviation& deviation);

/// What a launch may leave in its buffers: the values of one simulation, and for each number how
/// far other simulations have moved it. It does no I/O.
class AllowedOutputs {
 public:
  AllowedOutputs(const Plan& plan, const Simulation& simulation);

  /// Whether every work-group was simulated, so that what none wrote must stay as it was.
  bool is_complete() const { return is_complete_; }
  const std::vector<Layout>& layouts() const { return layouts_; }

  /// Returns the simulated numbers whose bits differ in `outputs`, if they are of these groups.
  std::vector<Deviation> deviations(const std::vector<Snapshot>& outputs,
                                    const Groups* groups = nullptr) const;

  /// The same for another simulation of `groups`, which may also write where the first did not.
  std::vector<Deviation> deviations_of(const Simulation& other, const Groups& groups);

  /// Gives each of these numbers a tolerance of a few times its deviation.
  void widen(const std::vector<Deviation>& deviations);
  void leave_open(const std::vector<Deviation>& deviations, Openness why);
  /// Allows any value for all that the launch stores in a buffer, and with `atomics_too` also for
  /// what it updates atomically.
  void leave_buffer_open(std::size_t buffer, bool atomics_too);

  bool allows(const Deviation& deviation) const;
  /// Whether the deviation is allowed only because the number is undefined.
  bool is_undefined(const Deviation& deviation) const;
  /// Returns nothing if no simulated group writes the number.
  std::optional<std::uint64_t> writer_of(std::size_t buffer, std::size_t offset) const;
  /// Whether a simulated group gave the number its final value.
  bool covers(std::size_t buffer, std::size_t offset) const;

  /// Shares of the numbers that the launch writes.
  struct Coverage {
    double checked = 0;  ///< A wrong value would show in these. It is 1 if nothing is written.
    double loose = 0;    ///< These are checked, with a tolerance that is large beside the values.
    double all_rounding = 0;  ///< These are unchecked, as their tolerance exceeds the values.
  };
  Coverage coverage() const;

  /// With `groups`, what other work-groups write may be anything.
  Assertion assertion(const Groups* groups = nullptr) const;

  /// Returns one tolerance for a whole buffer. For reals it is in ulps, since piglit's tester
  /// misreads an absolute one. Returns nothing if the buffer has numbers that may be anything.
  std::optional<Tolerance> widest_tolerance(std::size_t buffer) const;

 private:
  struct Number {
    std::size_t offset = 0;
    std::uint64_t group = 0;
    Bits value = 0;
    double spread = 0;  ///< the furthest that a variation of rounding has moved it
    Scalar type = Scalar::u8;
    Openness openness = Openness::none;
    bool is_atomic = false;
  };

  void add_numbers(const SimulationReport& report, const Groups* as_groups);
  const Number* find(std::size_t buffer, std::size_t offset) const;
  Number* find(const Deviation& deviation);
  static double tolerance_of(const Number& number);
  bool is_within(const Deviation& deviation, double tolerance) const;
  Snapshot slack_of(std::size_t buffer, const Groups* groups) const;

  const Plan& plan_;
  std::vector<Snapshot> values_;
  std::vector<Layout> layouts_;
  std::vector<ExpectedSnapshot> rounding_;    ///< of each buffer, when it is written
  std::vector<std::vector<Number>> numbers_;  ///< that are written in each buffer, in order
  bool is_complete_;
};

}  // namespace clbench::referee
