#pragma once

// Each stage is judged by itself: the fields against the host's, the scan against the device's own
// field, and the frequency shift against the device's own Fz.

#include "workloads/afm/pipeline.hpp"

namespace clbench::afm {

/// A case, as its check needs it.
struct Simulation {
  Setup setup;
  Pairs pairs;
  Results results;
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

Check check_of(Simulation simulation);

}  // namespace clbench::afm
