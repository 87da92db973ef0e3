#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "harness/run/player/target.hpp"

namespace clbench::player {

/// Lets the traces of one process share a context, and in it the programs of the kernels that the
/// model knows. A build takes as long as a hundred short traces. What a trace shares has more
/// references than the trace's own, so a pass in such a process proves less than one alone.
class SharedPrograms {
 public:
  /// Returns the result of the call at `position`. It comes from `invoke`, unless an object of an
  /// earlier trace can stand in for what the call makes.
  Word result_of(const trace::Trace& trace, std::size_t position, Target& target,
                 const std::function<Word()>& invoke);

 private:
  Word context_ = 0;
  std::map<std::string, Word> programs_;  ///< by their source
  std::set<Word> built_;
};

}  // namespace clbench::player
