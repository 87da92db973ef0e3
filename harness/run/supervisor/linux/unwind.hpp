#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <vector>

#include "harness/run/supervisor/linux/procfs.hpp"
#include "results/failure.hpp"

struct Dwfl;

namespace clbench::supervisor {

/// Reads the stacks of one process, whose threads the calling thread traces and has stopped.
class Unwinder {
 public:
  /// `thread` is any stopped one. The process's own id will not do: when another thread takes a
  /// fatal signal, the first may be gone already, and its view of the memory with it.
  explicit Unwinder(pid_t thread);

  /// The stack ends at the first frame in anonymous memory: what lies beyond would be a guess.
  ThreadStack stack_of(pid_t thread) const;

 private:
  const Mapping* code_at(std::uint64_t address) const;
  Frame frame_at(std::uint64_t address, bool is_return) const;
  void leave_wild_call(pid_t thread) const;

  pid_t process_;
  std::vector<Mapping> mappings_;
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
};

}  // namespace clbench::supervisor
