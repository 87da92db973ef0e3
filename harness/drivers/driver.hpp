#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/config/settings.hpp"
#include "plans/device_facts.hpp"

namespace clbench::drivers {

struct DriverDevice {
  Device identity;
  DeviceFacts facts;
};

/// How a driver came to be known.
enum class Origin {
  user,      ///< the settings or `--driver` name it, so it must be there
  icd_file,  ///< it is registered with the loader
  library,   ///< a loader's variable names its library
  guess,     ///< its library is often installed without being registered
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

  /// Such a driver is forgotten if its library is absent, or is another driver's too.
  bool is_bare_library() const { return origin == Origin::library || origin == Origin::guess; }
};

/// Makes the folders that a child needs under `folder`, and returns the whole environment in which
/// any ICD loader offers this driver alone. Its kernel cache is `folder`/cache.
Properties driver_environment(const Driver& driver, const std::filesystem::path& folder);

}  // namespace clbench::drivers
