#pragma once

#include <map>
#include <vector>
#include "harness/judge/oclgrind/call.hpp"
#include "plans/simulation.hpp"

namespace clbench::simulator {

/// The buffers and images of a launch: which bytes each work-group touches, and as what types.
class GlobalMemory {
 public:
  GlobalMemory(const oclgrind::Kernel& kernel, const oclgrind::Memory& memory, bool lists_reads);

  /// Whether the kernel takes the memory at `address` as anything but constant.
  bool may_be_written(std::size_t address) const;

  /// Whether two arguments point into that memory, and one is `restrict`.
  bool is_shared_by_restrict(std::size_t address) const;

  void note_read(std::size_t address, std::size_t bytes);
  void note_atomic(std::size_t address, std::size_t bytes);
  /// `instruction` is null for an asynchronous copy.
  void note_write(std::size_t address, std::size_t bytes, const llvm::Instruction* instruction);

  /// Returns the ranges noted since the last call.
  SimulatedGroup take_group();

  /// Returns each argument's declared layout, unless the kernel stores another type there.
  std::vector<Layout> layouts() const;

 private:
  struct Allocation {
    std::size_t argument = 0;  ///< the first that points into it
    bool may_be_written = false;
    bool is_restrict = false;
    std::size_t arguments = 0;
    Layout declared;
    std::map<Scalar, std::size_t> stored_bytes;
  };

  Allocation* note(std::vector<MemoryRange>& ranges, std::size_t address, std::size_t bytes);

  const oclgrind::Memory& memory_;
  bool lists_reads_;
  std::size_t argument_count_;
  std::map<std::size_t, Allocation> allocations_;  ///< by Oclgrind's number for them
  SimulatedGroup group_;
};

}  // namespace clbench::simulator
