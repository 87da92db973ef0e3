#pragma once

// The model of the OpenCL API: objects, lifetimes, memory, and what happens before what. It is
// pure, and is built from the specification, so that one driver is enough to judge a trace.

#include <functional>
#include <memory>
#include <vector>

#include "harness/judge/model/expectation.hpp"

namespace clbench::model {

struct Footprint;
struct State;

/// Follows one program. For each call: `expect`, then `begin`, then, when it has returned, `end`.
/// Other threads' calls may begin and end in between.
class Model {
 public:
  /// Without `predicts_bytes` nothing arrives, and a trace's data is never decompressed.
  explicit Model(bool predicts_bytes = true);
  ~Model();

  /// A device that is not described lacks nothing, and a kernel may have any parameters.
  void describe(Object device, trace::DeviceInfo info);
  void describe(Object kernel, trace::KernelInfo info);

  /// Says which bytes the launch that is about to begin touches. Null stands for any of them.
  void describe_next_launch(std::shared_ptr<const Footprint> footprint);

  /// What a right driver does with the call if it is made now. Changes nothing.
  Expectation expect(const Call& call) const;

  /// Takes the call's effects and findings. If it has a status, that says whether it took effect;
  /// otherwise it did what was expected.
  void begin(const Call& call, const Expectation& expected);

  /// Whether the blocking call that has begun still waits for a user event.
  bool is_stuck(const Call& call) const;

  /// Takes what the host knows once the call has returned. Gives the bytes that it may now read.
  std::vector<Arrival> end(const Call& call, const Expectation& expected);

  /// Reports what is wrong only once the program has ended: leaks, and user events never set.
  void finish();

  const std::vector<Finding>& findings() const;
  /// Whether a kernel that the model knows nothing of may still be running.
  bool runs_kernel() const;
  const State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

/// What a check of one call is: `expected` as it begins, and `arrivals` once it has returned.
using Visitor = std::function<void(const Call& call, const Expectation& expected,
                                   const std::vector<Arrival>& arrivals)>;

/// Sees a call just before it begins.
using Preview = std::function<void(const Call& call, const Expectation& expected)>;

/// Takes a new model through the whole of a trace. Either function may be empty.
void follow(Model& model, const trace::Trace& trace, const Preview& preview,
            const Visitor& visit = {});

/// The misuse in a trace, on the devices and kernels that it describes. `visit`, if given, sees
/// each call as it returns. Time and memory are linear in the trace's length.
std::vector<Finding> analyse(const trace::Trace& trace, const Visitor& visit = {});

/// Whether anything at all may follow from the finding, so that no driver can be blamed after it.
bool is_undefined(const Finding& finding);

/// As in "call 12: event3 is released more often than it was retained (see call 11; API 5.11)".
std::string finding_text(const Finding& finding);

}  // namespace clbench::model
