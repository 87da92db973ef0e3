#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/config/settings.hpp"
#include "workloads/device_facts.hpp"

namespace clbench {

struct DriverDevice {
  Device identity;
  DeviceFacts facts;
};

/// How a driver came to be known.
enum class Origin {
  user,      ///< the settings or `--driver` name it, so it must be there
  icd_file,  ///< it is registered with the loader
  library,   ///< a bare library, which is forgotten if it is absent or is another driver again
};

/// One OpenCL implementation, and what a child process found when it loaded it.
struct Driver {
  DriverBuild build;
  std::filesystem::path prefix;  ///< empty unless it was installed in one of its own
  bool trace = true;
  Origin origin = Origin::icd_file;
  std::string problem;  ///< why it is unusable, and the remedy; empty if it is usable
  std::string note;     ///< something that its user should know
  std::vector<DriverDevice> devices;
};

/// Makes the folders that a child needs under `folder`, and returns the whole environment in which
/// any ICD loader offers this driver alone. Its kernel cache is `folder`/cache.
Properties driver_environment(const Driver& driver, const std::filesystem::path& folder);

}  // namespace clbench
