#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>
#include "harness/investigate/reproduce/bug.hpp"
#include "harness/judge/reference/reference.hpp"
#include "harness/run/jobs/worker_pool.hpp"

namespace clbench::shrink {

/// How candidates are tried. Interestingness::calibrate finds the quickest that can be trusted.
struct Method {
  /// The faulty driver's macros, and the pragmas that make Clang's warnings errors.
  std::string prelude;
  /// The harmless mistakes that the first kernel already has. A candidate may have no others.
  std::set<std::string> tolerated;
  std::uint64_t instruction_limit = 200'000'000;  ///< for a simulation
  std::string control;  ///< a driver that must get it right; empty if there is none
  bool fresh = true;    ///< each try has a new process
  jobs::Repetition repetition;
  drivers::ChildLimits limits;
};

/// What makes a wrong result convincing. A shrink keeps each of these once it has it.
enum Clarity : unsigned {
  fails_as_test = 1,       ///< piglit's one tolerance for a buffer is close enough to show it
  first_is_plain = 2,      ///< the first wrong value is far off, and is no tiny number for a zero
  has_ordinary_value = 4,  ///< some wrong value is far off, where the right one is not zero
};

struct Assessment {
  std::string objection;  ///< why it is not the same bug in a valid kernel; empty if it is
  bool is_invalid = false;
  Plan test;             ///< with Oclgrind's outputs as listed numbers, if they were asked for
  unsigned clarity = 0;  ///< the sum of what it has of Clarity
};

/// Asks the reference, then the faulty driver, then a control. One thread may use it.
class Interestingness {
 public:
  Interestingness(jobs::RunContext& context, const std::vector<drivers::Driver>& drivers,
                  const reproduce::Bug& bug, const DeviceKey& device, const Method& method);

  /// Returns the plan with the casts that a strict compiler asks for, and with full fences if a
  /// weak one lets it race.
  Plan repaired(Plan plan);

  /// Also chooses the method, for which it tries `plan` several times.
  Assessment calibrate(const Plan& plan);

  Assessment judge(const Plan& plan, bool wants_test = false);

  const Method& method() const { return method_; }
  void use(const Method& method);

  /// Returns the memory after `plan`, on the simulator or else on the faulty driver.
  std::optional<std::vector<Snapshot>> outputs_of(const Plan& plan);

  const DeviceFacts& device() const { return faulty_->facts; }

 private:
  referee::ReferenceOptions reference_options() const;
  Observation on_faulty(const Plan& plan);
  bool shows_bug(const Observation& observation, referee::Reference& reference) const;
  reproduce::Reproduction repeat_on_faulty(jobs::Repetition repetition,
                                           referee::Reference& reference, Observation& shown);
  std::string absence_of_bug(const Observation& observation, referee::Reference& reference) const;
  std::string objection_of(const PoolDevice& control, referee::Reference& reference);
  Assessment choose_prelude(const Program& program);
  void choose_control(referee::Reference& reference);

  const reproduce::Bug& bug_;
  Method method_;
  jobs::WorkerPool pool_;
  const PoolDevice* faulty_ = nullptr;
};

}  // namespace clbench::shrink
