#pragma once

// Finds which bytes a launch reads and writes, from its kernel's IR, from simulating it, and from
// the memory that was recorded before and after it.

#include <functional>
#include <map>
#include <memory>
#include <set>

#include "harness/capture/recording/recording.hpp"
#include "harness/judge/model/state.hpp"
#include "plans/device_pool.hpp"

namespace clbench::validate {

/// Returns the recorded launch of that number, or null.
using RecordedLaunches = std::function<const recording::RecordedLaunch*(std::uint64_t number)>;

/// It serves one trace, and keeps what it learns from one pass over that to the next.
class Footprints {
 public:
  Footprints(DevicePool& pool, RecordedLaunches recorded)
      : pool_(pool), recorded_(std::move(recorded)) {}

  struct Question {
    const model::State& state;  ///< before the launch
    const trace::Call& call;
    std::uint64_t launch_number = 0;  ///< from 1, among the trace's launches
    bool is_suspect = false;          ///< A warning depends on it, so it is worth simulating.
    bool writes_alone = false;        ///< Nothing else may write to its memory while it runs.
  };

  /// Returns null if nothing is known of the launch.
  std::shared_ptr<const model::Footprint> of(const Question& question);

  /// It rises whenever an answer may have changed.
  std::uint64_t revision() const { return revision_; }
  /// Why some suspect launch is not known exactly.
  const std::set<std::string>& obstacles() const { return obstacles_; }

 private:
  struct Answer {
    std::shared_ptr<const model::Footprint> footprint;
    /// The recorded launch, while its changes are yet to be added.
    const recording::RecordedLaunch* changes = nullptr;
  };
  struct KnownKernel {
    std::shared_ptr<const model::Footprint> any_launch;
    std::map<std::uint64_t, std::shared_ptr<const model::Footprint>> by_shape;
    bool depends_on_memory = false;
    bool is_hopeless = false;
  };

  Answer learn(const Question& question, KnownKernel& kernel);
  std::optional<SimulationReport> simulate(const Plan& plan, bool has_memory);

  DevicePool& pool_;
  RecordedLaunches recorded_;
  std::map<std::pair<trace::Object, std::string>, KnownKernel> kernels_;  ///< by program and name
  std::map<std::uint64_t, Answer> answers_;                               ///< by call
  std::set<std::string> obstacles_;
  std::uint64_t revision_ = 0;
  std::uint64_t instructions_ = 0;  ///< that all simulations together are charged with
};

}  // namespace clbench::validate
