#pragma once

// The device's steps for each variant.

#include "workloads/launching.hpp"
#include "workloads/propagate/experiment.hpp"

namespace clbench::workloads::xray {

struct Pipeline {
  const Experiment& experiment;
  Scalar type;
  const DeviceFacts& device;
  BufferId intensity;

  /// Room for the wave.
  Buffer complex_image(std::string name) const;
  /// `first`, followed by the sphere and its material at `energy`.
  std::vector<Argument> with_sphere(std::vector<Argument> first, const Energy& energy) const;
  /// `first`, followed by the intensity's scale, and whether to add to an earlier energy's.
  std::vector<Argument> with_weight(std::vector<Argument> first, const Energy& energy) const;
};

/// The propagator along one axis, which the device computes for each energy.
class FresnelTable {
 public:
  /// `order` holds the index of each entry's frequency.
  FresnelTable(Plan& plan, const Pipeline& pipeline, const std::vector<std::size_t>& order);

  Launch launch(const Pipeline& pipeline, const Energy& energy) const;
  BufferId factors() const { return factors_; }

 private:
  BufferId frequencies_;
  BufferId factors_;
};

enum class Transforms { plain, clfft };

/// A kernel for each step of the physics, around whole 2-D transforms.
void add_plain_steps(Plan& plan, const Pipeline& pipeline, Transforms transforms);

/// Has the plain kernels leave the last energy's transmission and propagator, for `--dump`.
void add_stage_dumps(Plan& plan, const Pipeline& pipeline);

/// Whether the tuned kernels have butterflies for every factor of `n`.
bool tunable(std::size_t n);

/// Two fused kernels, one for each axis. The distance must not be 0.
void add_tuned_steps(Plan& plan, const Pipeline& pipeline, Shape shape);

}  // namespace clbench::workloads::xray
