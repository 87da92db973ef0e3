#pragma once

#include <map>

#include "harness/investigate/generator/generator.hpp"
#include "harness/run/jobs/warm_worker.hpp"
#include "harness/run/jobs/worker_pool.hpp"

namespace clbench::fuzz {

/// One device to hunt on.
struct Ground {
  /// Listed. Each after the first has one more of `switches` set.
  std::vector<drivers::Driver> rungs;
  std::vector<std::string> switches;  ///< as in "NAME=value", the narrowest first
  std::size_t device = 0;
  std::shared_ptr<const Target> target;

  Cure cure_at(std::size_t rung) const { return {switches.at(rung - 1)}; }
  std::size_t rung_of(const Cure& cure) const {
    return cure.setting.empty()
               ? 0
               : std::find(switches.begin(), switches.end(), cure.setting) - switches.begin() + 1;
  }
  const DeviceFacts& facts() const { return rungs.front().devices.at(device).facts; }
};

Ground ground_on(const drivers::Driver& driver, std::size_t device, const Host& host);

/// What Oclgrind makes of a kernel.
struct Ruling {
  enum class Kind {
    valid,       ///< and it gives the generator's outputs
    disputed,    ///< it finds a fault, or gives others: the generator is wrong, or Oclgrind is
    unrefereed,  ///< it could not run it, which says nothing of the kernel
  };
  Kind kind = Kind::valid;
  std::string detail;
};

/// Runs generated kernels on one ground, for one thread.
class Tester {
 public:
  Tester(jobs::RunContext& context, const Ground& ground, const drivers::ChildLimits& limits);

  const Ground& ground() const { return ground_; }

  /// In a worker that has run others, and with a sixth of the time. Nothing for a pass.
  std::optional<Failure> try_warm(const generator::Kernel& kernel, std::size_t rung);

  /// In a new process with an empty cache.
  jobs::Outcome try_alone(const generator::Kernel& kernel, std::size_t rung);

  Ruling ask_oclgrind(const generator::Kernel& kernel);

  /// Whether a trivial kernel still runs.
  bool device_answers();

 private:
  jobs::Task task_on(std::size_t rung) const;
  /// Gives the task its job, or says why the kernel may not run here.
  std::optional<Failure> assign(jobs::Task& task, const generator::Kernel& kernel, bool judged);

  jobs::RunContext& context_;
  const Ground& ground_;
  drivers::ChildLimits limits_;
  std::map<std::size_t, jobs::WarmWorker> workers_;  ///< by rung
  jobs::WorkerPool pool_;
  /// The seed and `without` of the kernel that Oclgrind passed last, since one is tried many times.
  std::optional<std::pair<std::uint64_t, generator::Constructs>> last_valid_;
};

}  // namespace clbench::fuzz
