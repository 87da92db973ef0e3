#pragma once

#include "harness/judge/reference/layouts.hpp"
#include "harness/run/jobs/worker_pool.hpp"
#include "results/policy.hpp"

namespace clbench::shrink {

/// The failure to keep.
struct Bug {
  Failure failure;
  std::string case_id;
  DeviceKey device;
  Policy policy;
  bool is_flaky = false;  ///< some attempt passed
};

/// How candidates are tried. Interestingness::calibrate finds the quickest that can be trusted.
struct Method {
  CheckLevel checks = CheckLevel::same_writes;
  std::string warnings;  ///< pragmas that make Clang's warnings errors
  std::string control;   ///< a driver that must get it right; empty if there is none
  bool fresh = true;     ///< each try has a new process
  int tries = 1;
  int hits = 1;  ///< of those, that must fail
  drivers::ChildLimits limits;
  Seconds simulator_limit{60};
};

struct Verdict {
  std::string objection;  ///< why it is not the same bug in a valid kernel; empty if it is
  bool is_invalid = false;
  Plan test;               ///< with Oclgrind's outputs as listed numbers, if they were asked for
  bool test_fails = true;  ///< those are close enough to show the bug
};

/// Asks Oclgrind, then the faulty driver, then a control. One thread may use it.
class Interestingness {
 public:
  Interestingness(jobs::RunContext& context, const std::vector<drivers::Driver>& drivers,
                  const Bug& bug, const Method& method);

  /// Also chooses the method, for which it tries `plan` several times.
  Verdict calibrate(const Plan& plan);

  Verdict judge(const Plan& plan, bool wants_test = false);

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
  std::string objection_of(const PoolDevice& control, const Plan& plan, Comparison& comparison);
  Verdict choose_checks(const Plan& plan, Observation& right);
  void choose_control(const Plan& plan, Comparison& comparison);

  const Bug& bug_;
  std::string signature_;
  Method method_;
  jobs::WorkerPool pool_;
  const PoolDevice* simulator_ = nullptr;
  const PoolDevice* faulty_ = nullptr;
  referee::LayoutFinder layouts_;
};

}  // namespace clbench::shrink
