#pragma once

// Warns of what works on the recorded device, and would fail on another.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/judge/model/state.hpp"
#include "plans/device_facts.hpp"

namespace clbench::validate {

/// Returns the limits of a listed device, under the name that warnings are to give it.
trace::DeviceInfo device_info_of(const DeviceFacts& facts, std::string name);

/// Holds a trace's calls against the least that the specification guarantees, unless the program
/// asks about that limit, and against each of the named devices.
class Portability {
 public:
  Portability(const trace::Trace& trace, std::vector<trace::DeviceInfo> devices);

  /// Adds the warnings for a call that is about to begin. Those of one cause have one `subject`.
  void check(const model::State& state, const trace::Call& call, const model::Expectation& expected,
             std::vector<model::Finding>& findings);

 private:
  bool asks_about(const trace::Call& call) const;
  bool asks(std::initializer_list<unsigned> queries) const;
  void check_build(const model::State& state, const trace::Call& call,
                   std::vector<model::Finding>& findings) const;

  std::vector<trace::DeviceInfo> devices_;  ///< the least device first
  std::set<trace::Word> queries_;           ///< the param_name of each that the program makes
};

}  // namespace clbench::validate
