#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "harness/run/drivers/worker_process.hpp"
#include "harness/run/jobs/job.hpp"
#include "harness/run/jobs/kernel_caches.hpp"

namespace clbench::jobs {

/// What all attempts of one command share. Any thread may use it.
struct RunContext {
  supervisor::Supervisor& supervisor;
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  KernelCaches caches{supervisor.scratch()};
};

/// One attempt to make: a job, a device and limits.
struct Task {
  std::shared_ptr<const Job> job;
  const drivers::Driver* driver = nullptr;
  const drivers::DriverDevice* device = nullptr;
  drivers::ChildLimits limits;
  const Planner* planner = nullptr;  ///< asked again if a built kernel allows only smaller groups
  std::filesystem::path reference_file;  ///< where attempts at one case share the host's reference
  std::filesystem::path dump_folder;     ///< empty for no dump
  bool first = true;                     ///< no attempt came before it
  bool audit = false;                    ///< examine the plan, and do not run it
  bool observe = false;                  ///< bring back its outputs, and do not judge them
  double pass_ns = 0;                    ///< the fastest pass of earlier attempts; 0 for none

  /// Caches are never shared between drivers or devices.
  std::string cache_key() const {
    if (job->cache_key.empty()) return {};
    return driver->build.name + '\n' + std::to_string(device->identity.index) + '\n' +
           job->cache_key;
  }
};

}  // namespace clbench::jobs
