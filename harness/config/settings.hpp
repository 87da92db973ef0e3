#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "results/policy.hpp"
#include "results/target.hpp"
#include "workloads/workload.hpp"

namespace clbench {

/// A `[[driver]]` entry. Exactly one of `icd` and `prefix` is set.
struct DriverSettings {
  std::string name;
  std::string icd;  ///< an .icd file, a library's path, or a library's bare name
  std::filesystem::path prefix;
  Properties env;
  std::string revision;
};

/// A `[[command]]` entry.
struct CommandSettings {
  std::string name;
  std::vector<std::string> argv;
  std::filesystem::path cwd;
  Properties env;
  bool trace = true;
};

/// bench.toml, checked, with every path absolute.
struct Settings {
  std::filesystem::path file;  ///< empty if there was none
  std::vector<DriverSettings> drivers;
  std::vector<Case> cases;  ///< from `[[case]]` and `[[kernels]]`
  std::vector<CommandSettings> commands;
  Policy policy;
};

/// Throws InputError, with the line and a suggestion, for anything unknown or mistyped.
Settings load_settings(const std::filesystem::path& file);

}  // namespace clbench
