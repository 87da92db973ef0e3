#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "results/run.hpp"

namespace clbench::drivers {

/// This machine. Its name is `name` or, if that is empty, its CPU, core count and architecture.
Host this_host(const std::string& name = {});

Moment present_moment();

/// The default of `--jobs` where every core may be kept busy: the cores, up to 8.
int usual_jobs();

/// The default limit on a worker's memory: nine tenths of what is free.
std::uint64_t usual_memory_limit();

// linux/ and macos/ each define the rest.

std::string cpu_model();

/// Those that we may use, since a batch system gives out parts of one machine.
int usable_cores();

/// "Linux 6.1.0", or "macOS 14.5 (23F79)".
std::string system_build();

/// Where this system keeps drivers, and how it loads them.
struct Conventions {
  std::string library_path;  ///< the variable that the dynamic linker searches
  std::string icd_worker;    ///< the worker that is linked to an ICD loader
  std::filesystem::path vendors;
  std::string framework;  ///< the system's own driver, which needs no loader; empty for none
};
Conventions system_conventions();

/// What can be read of the clocks, the governor and the load, under Run::conditions's keys.
/// "throttle_events" counts from boot.
Properties host_conditions();

/// The bytes that new processes can take without swapping or passing the cgroup's limit.
std::uint64_t available_memory();

}  // namespace clbench::drivers
