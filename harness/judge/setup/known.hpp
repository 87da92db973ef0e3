#pragma once

#include <string>
#include <vector>

#include "results/target.hpp"

namespace clbench::setup {

// data/known.toml explains the fields of these.

struct KnownDriver {
  std::string name;
  std::vector<std::string> patterns, libraries, gpus, nodes, hiding, variables, enabling, programs,
      opens, cache;
};

struct KnownGpu {
  std::string vendor, name, driver, create;
  std::vector<std::string> modules, nodes;
  Properties container;
};

struct Known {
  std::vector<std::string> loader_variables, environment_loaders, system_loaders, icd_folders,
      library_folders;
  std::vector<KnownDriver> drivers;
  std::vector<KnownGpu> gpus;

  /// The entry for a driver's library. It is empty for a driver that clbench does not know.
  KnownDriver driver_of(const std::string& library) const;
};

Known read_known();

/// The commands that install packages, and under "search" the one that finds a file's package.
/// `systems` holds the ids of /etc/os-release, the most exact first.
Properties package_commands(const std::vector<std::string>& systems);

/// The entry of data/findings.toml that a failing driver's output shows, or "".
std::string finding_shown_by(const std::string& output);

/// The "message" and the "remedy" of an entry in data/findings.toml.
Properties wording_of(const std::string& entry);

}  // namespace clbench::setup
