#pragma once

#include <map>
#include <memory>
#include <string>
#include "harness/judge/reference/evidence.hpp"

namespace clbench::referee {

/// The detail of the `skip` that stands for a device which was kept from running a launch.
inline constexpr const char* not_asked = "it was not asked to run the launch";

/// Holds each driver's run of one launch against the reference, and follows up what is in doubt:
/// with the driver's own macros, with stronger fences, or with a smaller launch.
class Examiner {
 public:
  Examiner(DevicePool& pool, const Plan& plan);

  /// Returns the reference under Oclgrind's own macros.
  const std::shared_ptr<Reference>& shared_reference() const { return shared_; }
  /// Replaces that with one of other work-groups.
  void use_sample(std::shared_ptr<Reference> reference);

  /// Returns the reference for the source as the device's macros select it.
  std::shared_ptr<Reference> own_reference(const PoolDevice& device);

  void examine(Run& run, DriverEvidence& evidence);

 private:
  const Program& program() const { return plan_.programs.front(); }
  const std::string& macros_of(const PoolDevice& device);
  void examine_refusal(const Run& run, DriverEvidence& evidence);
  void assess(Run& run, DriverEvidence& evidence);
  void try_full_fences(Run& run, DriverEvidence& evidence);
  void try_smaller_launch(Run& run, DriverEvidence& evidence);

  DevicePool& pool_;
  const Plan& plan_;
  ReferenceOptions options_;
  std::shared_ptr<Reference> shared_;
  std::map<const PoolDevice*, std::string> macros_;
  std::map<std::string, std::shared_ptr<Reference>> references_;  ///< by their preludes
  std::map<std::string, std::shared_ptr<Reference>> smaller_references_;
};

}  // namespace clbench::referee
