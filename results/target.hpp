#pragma once

#include <map>
#include <string>

namespace clbench {

using Properties = std::map<std::string, std::string>;

/// One build of a driver. The name lasts across upgrades; the rest tells builds apart.
struct DriverBuild {
  std::string name;
  std::string version;  ///< CL_DRIVER_VERSION; empty if the driver never loaded
  std::string platform;
  std::string platform_version;
  std::string revision;    ///< the user's, from the settings
  std::string library;     ///< what the loader was given
  Properties modules;      ///< file name to build id, for each library that the driver loads
  Properties environment;  ///< the user's additions
  bool operator==(const DriverBuild&) const = default;
};

/// Drivers rename devices, so they are matched by type, hardware and index, never by name.
struct Device {
  int index = 0;  ///< among the driver's devices
  std::string name;
  std::string type;      ///< "cpu", "gpu", "accelerator" or "other"; empty for a lost driver
  std::string hardware;  ///< the host's CPU model for a CPU, else the device's own model
  Properties limits;     ///< for people to read
  bool operator==(const Device&) const = default;
};

struct Host {
  std::string name;  ///< the identity: `--host`, or the next three fields joined
  std::string cpu;
  int cores = 0;
  std::string architecture;
  std::string system;  ///< the OS and its kernel's version
  bool operator==(const Host&) const = default;
};

/// Where a result was measured.
struct Target {
  DriverBuild driver;
  Device device;
  Host host;
  bool operator==(const Target&) const = default;
};

}  // namespace clbench
