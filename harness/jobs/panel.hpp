#pragma once

#include <map>
#include <set>
#include "harness/jobs/warm_worker.hpp"
#include "plans/witnesses.hpp"
#include "results/series.hpp"

namespace clbench::jobs {

/// Witnesses in warm workers, which start when they are first asked: Oclgrind, every driver's CPU
/// devices, and such other devices as the user has selected.
class Panel final : public Witnesses {
 public:
  /// `drivers` are not yet listed. With a `simulator_limit` of zero, Oclgrind is left out.
  Panel(RunContext& context, std::vector<drivers::Driver> drivers, std::set<DeviceKey> selected,
        drivers::ChildLimits limits, Seconds simulator_limit);

  const std::vector<Witness>& all() override;
  Testimony ask(const Witness& witness, Plan plan, Scrutiny scrutiny) override;

  /// Ends the worker that takes plans with no scrutiny. Nothing if it exits cleanly, or there is
  /// none.
  std::optional<Failure> dismiss(const Witness& witness);

  void set_limits(const drivers::ChildLimits& limits, Seconds simulator_limit);

 private:
  struct Seat {
    drivers::Driver driver;
    std::size_t device = 0;
    WarmWorker worker;
  };

  void seat(const drivers::Driver& driver, std::size_t device);
  Seat& seat_of(const Witness& witness, Scrutiny scrutiny);

  RunContext& context_;
  std::vector<drivers::Driver> unlisted_;
  std::set<DeviceKey> selected_;
  drivers::ChildLimits limits_;
  Seconds simulator_limit_;
  std::vector<Witness> witnesses_;
  std::map<std::pair<std::size_t, Scrutiny>, Seat> seats_;
};

}  // namespace clbench::jobs
