#pragma once

#include <string>

#include "support/descriptor.hpp"

namespace clbench::supervisor {

/// Follows the OS kernel's log from the moment it is made, where that is readable.
class KernelLog {
 public:
  KernelLog();

  /// The GPU faults and resets logged since the last call, one a line.
  std::string gpu_faults() const;

 private:
  Descriptor log_;
};

/// Whether a line of the kernel's log reports a GPU's fault, hang or reset.
bool reports_gpu_fault(const std::string& line);

}  // namespace clbench::supervisor
