#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>
#include "harness/judge/reference/allowed_outputs.hpp"

namespace clbench::referee {

struct ReferenceOptions {
  std::string prelude;  ///< directives that go before the source, such as a driver's macros
  std::uint64_t budget = UINT64_MAX;  ///< A sample of work-groups grows to this many instructions.
  std::uint64_t limit = UINT64_MAX;   ///< A simulation stops after this many.
  std::vector<std::uint64_t> groups;  ///< to simulate in place of a sample
  bool splits_groups = false;         ///< Each of those is one work-item.
};

/// Returns the options under which one simulation takes the pool's time at most.
ReferenceOptions sampling_options(const DevicePool& pool);

/// What the reference makes of one driver's outputs.
struct Assessment {
  enum class Kind {
    allowed,
    wrong,
    undefined,  ///< They differ where the program's own mistake leaves the results open.
    undecided,  ///< They differ, and the evidence does not rule out that they may.
  };
  Kind kind = Kind::allowed;
  std::string reason;  ///< for `undefined` and `undecided`
  Groups groups;       ///< for `wrong`: those that were simulated under every variation
};

/// The one judge of whether a launch is valid and of what its results may be. It simulates the
/// launch once on Oclgrind, and again under other allowed choices only as far as a question needs.
class Reference {
 public:
  /// The plan has one launch, or none if only its build is of interest.
  Reference(DevicePool& pool, Plan plan, ReferenceOptions options);
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;

  /// Holds why Oclgrind could not run the launch. The methods from `allowed` on need it to be
  /// empty.
  const std::optional<Failure>& failure() const { return first_.failure; }
  const ReferenceOptions& options() const { return options_; }
  const Plan& plan() const { return plan_; }
  const Simulation& simulation() const { return first_; }
  const AllowedOutputs& allowed() const { return *allowed_; }

  /// Returns the program's bug if it is one whatever a driver does: a write out of bounds, a
  /// divergent barrier, or a race that changes the results. Returns an empty string otherwise.
  const std::string& fault() const { return fault_; }

  /// Returns the first diagnostic of a kind as a clause, or an empty string if there is none.
  std::string described(Diagnostic::Kind kind) const;

  /// Returns what the results depend on that a driver may choose, or an empty string.
  const std::string& dependence() const { return dependence_; }

  /// Returns why under half of the values that the launch writes can be checked, or an empty
  /// string.
  std::string why_unchecked() const;

  /// Whether any simulated work-group writes to global memory.
  bool writes() const;

  /// Whether right drivers give the same bits, as far as the simulations show.
  bool is_exact() const;

  Assessment assess(const std::vector<Snapshot>& outputs);

  /// Returns the program's mistake that could make a right driver fail, or an empty string. An
  /// undefined value counts only if the results change with it.
  std::string mistake();

  /// Returns the fault, or else the first diagnostic whose text is not `tolerated`, harmless or
  /// not. A read of an unset value is left to `mistake`, since the code for any vector is full of
  /// them.
  std::string flaw_beyond(const std::set<std::string>& tolerated) const;

  /// Measures the tolerances of as many work-groups as run about `instructions`, for outputs that
  /// are not yet known. Returns those groups.
  Groups measure(std::uint64_t instructions);

 private:
  static constexpr unsigned junk_variations = 6;

  Simulation simulate(const Variation& variation, const Groups& groups, bool lists_reads = false);
  void simulate_first();
  void vary_choices();
  /// Applies a variation to those of `groups` that have not had it. Returns whether it changed any
  /// result beyond rounding.
  bool vary(const Variation& variation, const Groups& wanted);
  std::vector<Deviation> beyond_rounding(std::vector<Deviation> deviations, const Groups& groups);
  std::vector<Variation> variations() const;
  bool are_groups_entangled() const;
  Groups writers_of(const std::vector<Deviation>& deviations, std::uint64_t budget) const;
  const Diagnostic* cause_of_undefined(const Groups& groups);
  std::string doubt_about(const std::vector<Snapshot>& outputs, const Groups& groups);
  const Diagnostic* find(Diagnostic::Kind kind) const;

  DevicePool& pool_;
  Plan plan_;
  Plan simulated_;  ///< as Oclgrind is given it
  ReferenceOptions options_;
  FloatingPointRules rules_;
  Simulation first_;
  std::optional<AllowedOutputs> allowed_;
  std::map<std::uint64_t, std::uint64_t> instructions_;  ///< of each simulated group
  Groups all_;
  std::map<std::tuple<Variation::Kind, unsigned>, Groups> varied_;
  Groups exact_;      ///< No variation of rounding changes anything in these.
  Groups undefined_;  ///< Their results change with undefined values.
  std::optional<const Diagnostic*> cause_;
  std::string fault_;
  std::string dependence_;
  std::string trouble_;  ///< why a variation could not be simulated
};

}  // namespace clbench::referee
