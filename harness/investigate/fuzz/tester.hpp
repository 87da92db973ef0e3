#pragma once

#include "harness/investigate/generator/generator.hpp"
#include "harness/investigate/workaround/changed_runner.hpp"
#include "harness/run/jobs/worker_pool.hpp"

namespace clbench::fuzz {

/// One device that is being fuzzed.
struct FuzzedDevice {
  drivers::Driver driver;  ///< it has been listed
  std::size_t index = 0;
  /// The platform's diagnostic settings that the user has not set. Where a number of `settings` is
  /// given, so many from the start of this list are all in force.
  std::vector<std::string> settings;
  std::shared_ptr<const Target> target;

  const DeviceFacts& facts() const { return driver.devices.at(index).facts; }

  /// Returns how many settings it takes to apply the cure; 0 if that is no setting.
  std::size_t settings_for(const Cure& cure) const;
};

FuzzedDevice fuzzed_device(const drivers::Driver& driver, std::size_t index, const Host& host);

/// What Oclgrind makes of a generated kernel.
struct KernelCheck {
  enum class Kind {
    valid,       ///< it finds no fault, and gives the generator's outputs
    disputed,    ///< it finds a fault, or gives others: the generator is wrong, or Oclgrind is
    unrefereed,  ///< it could not run the kernel, which says nothing of the kernel
  };
  Kind kind = Kind::valid;
  std::string detail;
};

/// Runs generated kernels on one device. One thread may use it.
class Tester {
 public:
  Tester(jobs::RunContext& context, const FuzzedDevice& device, const drivers::ChildLimits& limits);

  const FuzzedDevice& device() const { return device_; }

  /// Runs the kernel in a warm worker, with a sixth of the time. Returns nothing for a pass.
  std::optional<Failure> try_warm(const generator::Kernel& kernel, std::size_t settings = 0);

  /// Runs the kernel in a new process with an empty cache.
  jobs::Outcome try_alone(const generator::Kernel& kernel);

  /// Returns the first setting, after the `failed` ones, with which the kernel passes in a warm
  /// worker.
  std::optional<Cure> likely_cure(const generator::Kernel& kernel, std::size_t failed = 0);

  /// Whether the cure's settings take the bug away in new processes too.
  bool confirms(const reproduce::Bug& bug, const generator::Kernel& kernel, const Cure& cure);

  KernelCheck check(const generator::Kernel& kernel);

  jobs::Runner& runner() { return runner_; }

 private:
  /// Returns the kernel's plan, or why it may not run here, and sets the time that it gets.
  Recipe prepare(const generator::Kernel& kernel, jobs::Process process);

  const FuzzedDevice& device_;
  drivers::ChildLimits limits_;
  std::vector<Workaround> changes_;  ///< by the number of settings
  jobs::Runner runner_;
  workaround::ChangedRunner changed_{runner_};
  jobs::WorkerPool simulator_;
  /// The seed and `without` of the kernel that Oclgrind passed last, since one is tried many times.
  std::optional<std::pair<std::uint64_t, generator::Constructs>> last_valid_;
};

}  // namespace clbench::fuzz
