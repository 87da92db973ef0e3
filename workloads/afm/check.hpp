#pragma once

// Each stage is judged by itself: the fields against the host's, the scan against the device's own
// field, and the frequency shift against the device's own Fz.

#include "workloads/afm/pipeline.hpp"

namespace clbench::workloads::afm {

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

struct SimulationOutputs {
  /// The electrostatic and the Pauli term, where the model transforms them; last, the total.
  std::vector<FieldOutput> fields;
  std::optional<ScanOutputs> scan;
};

/// A case, as its check needs it.
struct Simulation {
  Setup setup;
  Pairs pairs;
  SimulationOutputs results;
};

/// Called with the position in the xy plane and the error, as a fraction of its tolerance.
using ErrorSink = std::function<void(std::size_t x, std::size_t y, double error)>;

/// The host computes every `stride`th node: all of them, up to some 16 million pairs. The stride
/// shares no factor with the grid, so it meets every lane and every place in a work-group.
std::size_t checked_stride(const Simulation& simulation);

Reference field_reference(const Simulation& simulation);

std::optional<Mismatch> compare_fields(const Simulation& simulation, const Outputs& outputs,
                                       const Reference& reference, const ErrorSink& sink = {});

/// The simulation must have a scan.
std::optional<Mismatch> compare_scan(const Simulation& simulation, const Outputs& outputs,
                                     const ErrorSink& sink = {});

/// The parameters are the case's, and the `kernel` that sums over pairs.
std::unique_ptr<Check> simulation_check(const Parameters& parameters, const Plan& plan);

}  // namespace clbench::workloads::afm
