#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/config/settings.hpp"
#include "plans/device_facts.hpp"
#include "support/file.hpp"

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
  std::string baseline;  ///< the name of the pinned driver that it is timed beside, or empty
  Origin origin = Origin::icd_file;
  std::string problem;  ///< why it is unusable, and the remedy; empty if it is usable
  std::string note;     ///< something that its user should know
  std::vector<DriverDevice> devices;
  std::map<std::filesystem::path, FileStamp>
      files;                           ///< its libraries, as they were when it was listed
  std::filesystem::path library_file;  ///< the one of them that a loader opens
  /// The variables whose values `build` hides, since that is stored and shown.
  Properties credentials;

  /// Such a driver is forgotten if its library is absent, or is another driver's too.
  bool is_bare_library() const { return origin == Origin::library || origin == Origin::guess; }
};

/// Whether a library is Apple's OpenCL, which programs link to in place of a loader.
inline bool is_framework(std::string_view library) {
  return library.find("/OpenCL.framework/") != std::string_view::npos;
}

/// Each is pointed at a child's own kernel cache.
inline constexpr std::array cache_variables{"POCL_CACHE_DIR",  "MESA_SHADER_CACHE_DIR",
                                            "CUDA_CACHE_PATH", "NEO_CACHE_DIR",
                                            "cl_cache_dir",    "AMD_COMGR_CACHE_DIR"};

/// A library that has been replaced or removed since the driver was listed; empty if none has.
std::filesystem::path changed_file(const Driver& driver);

/// Makes the folders that a child needs under `folder`, and returns the whole environment in which
/// any ICD loader offers this driver alone. Its kernel cache is `folder`/cache.
Properties driver_environment(const Driver& driver, const std::filesystem::path& folder);

}  // namespace clbench::drivers
