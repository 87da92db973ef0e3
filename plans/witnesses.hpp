#pragma once

#include <optional>
#include <string>
#include <vector>
#include "plans/device_facts.hpp"
#include "plans/plan.hpp"

namespace clbench {

/// The call of a failure that Oclgrind has found in a kernel.
inline constexpr const char* simulator_call = "Oclgrind";

/// A device that can be asked what a plan computes.
struct Witness {
  std::string name;  ///< its driver's
  DeviceFacts facts;
  int index = 0;  ///< among its driver's devices
};

/// What the simulator looks for. Each level includes those before it.
enum class Scrutiny {
  none,           ///< for a real driver: it is given the plan exactly as it is
  accesses,       ///< bad accesses, races and divergent barriers
  arithmetic,     ///< overflow, division by zero, and pointers that leave a struct's member; unset
                  ///< memory holds junk
  uninitialised,  ///< the use of values that were never set
  same_writes,    ///< races in which every work-item writes the same value
};

/// What came of one run.
struct Testimony {
  std::optional<Failure> failure;  ///< a `skip` is one
  std::vector<Snapshot> buffers;   ///< all of them, afterwards
  std::vector<std::string>
      parameter_types;  ///< of the first launch's kernel, as far as the driver says

  /// Whether the simulator found the kernel at fault.
  bool finds_fault() const { return failure && failure->activity.call == simulator_call; }
};

/// The devices by whose word a plan with no oracle gets one.
class Witnesses {
 public:
  Witnesses() = default;
  Witnesses(const Witnesses&) = delete;
  Witnesses& operator=(const Witnesses&) = delete;
  virtual ~Witnesses() = default;

  /// At most one is a simulator.
  virtual const std::vector<Witness>& all() = 0;

  /// Runs the plan once, and does not judge it. Different witnesses may be asked at once.
  virtual Testimony ask(const Witness& witness, Plan plan, Scrutiny scrutiny) = 0;
};

}  // namespace clbench
