#pragma once

// The specification's rules for each call. They read the state, and never change it.

#include <optional>
#include <string_view>

#include "harness/judge/model/state.hpp"
#include "plans/trace/opencl.hpp"

namespace clbench::model {

inline constexpr Word kernel_access_flags =
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
inline constexpr Word host_access_flags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr Word host_pointer_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// One call on its way through the rules. Each method returns its condition, and of the results
/// whose conditions hold, the one that overrides the others is kept.
class Rules {
 public:
  Rules(const State& known, const Call& judged, const trace::DeviceInfo* other_device)
      : state(known),
        call(judged),
        device(other_device != nullptr ? other_device : known.device_info(judged)) {}

  bool refused_if(bool condition, std::int32_t error, std::string_view reason);
  bool unsupported_if(bool condition, std::string_view reason);
  /// The call is unsupported because of the device itself.
  bool exceeds_device_if(bool condition, std::string_view reason);
  bool open_if(bool condition, std::string_view reason);
  bool left_out_if(bool condition, std::string_view reason);
  /// Reports a misuse after which the driver may do anything.
  void undefined(Mistake kind, std::uint64_t other_call, std::string message,
                 std::string_view section);
  void report(Mistake kind, bool certain, std::uint64_t other_call, std::string message,
              std::string_view section);

  /// Whether later rules may count on the call's objects and arrays being there.
  bool may_go_on() const { return expected.result < Result::refused; }
  /// The device's answer to a query, or `otherwise` if that is not known.
  Word limit(unsigned query, Word otherwise = ~Word{0}) const;
  int version() const { return device == nullptr ? 30 : device->version; }

  const State& state;
  const Call& call;
  const trace::DeviceInfo* device;  ///< null stands for one that lacks nothing
  Expectation expected;

 private:
  bool settle_if(bool condition, Result result, std::string_view reason);
};

/// An object must exist, and the program must hold a reference or know that something else does.
void check_alive(Rules& rules, Object object);

// Each of these takes the calls of its subject, whose objects are known to exist.
void check_memory_creation(Rules& rules);
void check_memory_command(Rules& rules);
void check_host_write(Rules& rules);
void check_host_access(Rules& rules);
void check_program_call(Rules& rules);
void check_kernel_argument(Rules& rules);
void check_launch(Rules& rules);
void check_query(Rules& rules);

/// With `other_device`, that stands in for the call's own.
Expectation expectation_of(const State& state, const Call& call,
                           const trace::DeviceInfo* other_device = nullptr);

/// The index of the open mapping that the call unmaps, if it is an unmap and there is one.
std::optional<std::uint32_t> mapping_closed_by(const State& state, const Call& call);

/// Whether the function registers a callback for when its object is deleted.
bool is_destructor(Function function);

}  // namespace clbench::model
