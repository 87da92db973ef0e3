#pragma once

#include "workloads/afm/pairs.hpp"
#include "workloads/launching.hpp"

namespace clbench::afm {

/// An output with Fx, Fy, Fz and E on each node.
struct FieldOutput {
  std::string name;
  std::string kernel;  ///< the first to write it
  BufferId buffer{};
};

struct ScanOutputs {
  BufferId fz{};
  BufferId probe{};  ///< where each Fz was taken, and the length of the net force there
  BufferId df{};
};

struct Results {
  /// The electrostatic and the Pauli term, where the model transforms them; last, the total.
  std::vector<FieldOutput> fields;
  std::optional<ScanOutputs> scan;
};

/// Adds the program, buffers and steps. With a `tuned` shape, the sums over pairs use that kernel.
Results add_steps(Plan& plan, const Setup& setup, const Pairs& pairs, std::optional<Shape> tuned,
                  const DeviceFacts& device);

}  // namespace clbench::afm
