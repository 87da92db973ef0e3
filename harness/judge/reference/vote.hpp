// Who is to blame for a launch, given the evidence. It is a pure function, which needs no driver.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include "harness/judge/reference/reference.hpp"

namespace clbench::referee {

/// What is known of one device's run of the launch, or of the recorded run.
struct DriverEvidence {
  std::string name;
  std::string platform;  ///< Builds of one driver share their bugs, so a platform has one vote.
  bool is_recording = false;
  std::optional<Failure> failure;
  bool has_outputs = false;
  /// The program's own mistake, if it explains the run's failure or outputs, or if it is a bug
  /// whatever a driver does.
  std::string mistake;
  /// Why Oclgrind did not run the source as this driver's macros select it; empty if it did.
  std::string why_not_simulated;
  /// If the driver refused the source, whether Oclgrind's compiler takes it.
  bool is_portable = false;
  /// Oclgrind's compiler was asked, and refused the source.
  bool is_refused_by_simulator = false;
  /// What the reference makes of its outputs. It is empty if the launch was not simulated.
  std::optional<Assessment> assessment;
  /// Why the reference could check too little of them; empty if it checked most.
  std::string why_unchecked;
  /// The assessment is of a smaller launch, all of which was simulated.
  bool is_of_smaller_launch = false;
  /// Its values are unchecked because the specification leaves them open, and not for want of time.
  bool has_open_values = false;
  /// Runs whose outputs are near each other have the same number.
  std::size_t result = 0;
  /// How its outputs differ from the first run's that are not near them.
  std::string difference;
  /// It differs from another run in numbers that no simulated work-group writes.
  bool has_unsampled_difference = false;
};

struct Evidence {
  std::vector<DriverEvidence> runs;
  /// The simulation covers every work-group.
  bool is_complete = false;
  /// Groups that were not simulated cannot be expected to write where the simulated ones do.
  bool writes_regularly = false;
  /// Right drivers give the same bits, and each driver gave the same bits twice.
  bool is_exact = false;
  /// The results may depend on an order or a size that a driver chooses.
  bool may_vary = false;
};

/// How one device's row is judged.
struct Verdict {
  enum class Kind {
    by_reference,  ///< Its outputs are held to the simulation's.
    by_majority,   ///< Its outputs are held to those of the run `majority`.
    unchecked,
    differs,
    not_its_fault,  ///< The row is an `error`.
  };
  Kind kind = Kind::unchecked;
  std::string reason;
  std::size_t majority = 0;
  bool may_refuse = false;  ///< Nothing shows that the source must build on it.
};

struct Decision {
  std::vector<Verdict> verdicts;  ///< for each run
  std::string referee = "none";   ///< "oclgrind", "drivers", "recording" or "none"
};

/// Whether the program could be the cause of a failure, as it cannot be of a compiler's crash.
bool is_in_kernel(const Failure& failure);

Decision decide(const Evidence& evidence);

}  // namespace clbench::referee
