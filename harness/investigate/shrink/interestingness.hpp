#pragma once

#include "harness/investigate/reproduce/bug.hpp"
#include "harness/judge/reference/layouts.hpp"
#include "harness/run/jobs/worker_pool.hpp"

namespace clbench::shrink {

/// How candidates are tried. Interestingness::calibrate finds the quickest that can be trusted.
struct Method {
  CheckLevel checks = CheckLevel::same_writes;
  std::string warnings;  ///< pragmas that make Clang's warnings errors
  std::string control;   ///< a driver that must get it right; empty if there is none
  bool fresh = true;     ///< each try has a new process
  jobs::Repetition repetition;
  drivers::ChildLimits limits;
  Seconds simulator_limit{60};
};

struct Assessment {
  std::string objection;  ///< why it is not the same bug in a valid kernel; empty if it is
  bool is_invalid = false;
  Plan test;               ///< with Oclgrind's outputs as listed numbers, if they were asked for
  bool test_fails = true;  ///< those are close enough to show the bug
};

/// Asks Oclgrind, then the faulty driver, then a control. One thread may use it.
class Interestingness {
 public:
  Interestingness(jobs::RunContext& context, const std::vector<drivers::Driver>& drivers,
                  const reproduce::Bug& bug, const DeviceKey& device, const Method& method);

  /// Also chooses the method, for which it tries `plan` several times.
  Assessment calibrate(const Plan& plan);

  Assessment judge(const Plan& plan, bool wants_test = false);

  const Method& method() const { return method_; }
  void use(const Method& method);

  /// The memory after `plan`, on the simulator or else on the faulty driver.
  std::optional<std::vector<Snapshot>> outputs_of(const Plan& plan);

  const DeviceFacts& device() const { return faulty_->facts; }

 private:
  class Comparison;

  Observation simulate(Plan plan);
  Observation on_faulty(const Plan& plan);
  std::string use_of_unset(const Plan& plan, Comparison& comparison);
  bool shows_bug(const Observation& observation, Comparison& comparison) const;
  reproduce::Reproduction repeat_on_faulty(const Plan& plan, jobs::Repetition repetition,
                                           Comparison& comparison, Observation& shown);
  std::string absence_of_bug(const Observation& observation) const;
  std::string objection_of(const PoolDevice& control, const Plan& plan, Comparison& comparison);
  Assessment choose_checks(const Plan& plan, Observation& right);
  void choose_control(const Plan& plan, Comparison& comparison);

  const reproduce::Bug& bug_;
  Method method_;
  jobs::WorkerPool pool_;
  const PoolDevice* simulator_ = nullptr;
  const PoolDevice* faulty_ = nullptr;
  referee::LayoutFinder layouts_;
};

}  // namespace clbench::shrink
