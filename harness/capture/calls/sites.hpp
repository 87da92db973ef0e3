#pragma once

#include <cstddef>
#include <mutex>
#include <unordered_map>

#include "plans/trace/trace.hpp"

namespace clbench::calls {

/// Finds the place in the program that a call came from. Unwinding takes microseconds, so it is
/// done once for each of the loader's functions, to learn where on the stack that keeps its caller.
class Sites {
 public:
  /// `caller` and `frame` are the return address and the frame of the function that the loader
  /// called. The result lives as long as this does, and is null if the place is not known.
  const trace::Site* find(trace::Word caller, const trace::Word* frame);

 private:
  struct Known {
    trace::Site site;
    std::size_t slot = 0;  ///< in the loader: how many words above `frame` its caller is
  };

  const Known& known(trace::Word address, const trace::Word* frame);

  std::mutex mutex_;
  std::unordered_map<trace::Word, Known> known_;
};

}  // namespace clbench::calls
