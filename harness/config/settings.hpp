#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/policy.hpp"
#include "results/target.hpp"
#include "workloads/workload.hpp"

namespace clbench::config {

/// A `[[driver]]` entry. Exactly one of `icd` and `prefix` is set.
struct DriverSettings {
  std::string name;
  std::string icd;  ///< an .icd file, a library's path, or a library's bare name
  std::filesystem::path prefix;
  Properties env;
  std::string revision;
  bool trace = true;
  std::string baseline;  ///< another driver's name, or empty
};

/// A `[[command]]` entry.
struct CommandSettings {
  std::string name;
  Command command;  ///< its folder is the settings file's by default
  std::vector<std::string> suites;
};

/// One pattern of a `[[kernels]]` or `[[recordings]]` entry.
struct FileSettings {
  std::string pattern;  ///< relative to the settings file
  std::vector<std::string> suites;
  std::string place;  ///< "bench.toml:12:9"
};

/// A `[[case]]` entry.
struct CaseSettings {
  Case test;
  Properties places;  ///< where each key stands; the entry's own place is under ""
};

/// The contents of bench.toml. They are checked without opening the files that they name, because
/// the commands that read results must work after those files have gone.
struct Settings {
  std::filesystem::path file;  ///< absolute; empty if there was none
  std::vector<DriverSettings> drivers;
  std::vector<FileSettings> kernels;
  std::vector<FileSettings> recordings;
  std::vector<CommandSettings> commands;
  std::vector<CaseSettings> cases;
  Policy policy;
};

/// Throws InputError, with the line and a suggestion, for anything unknown or mistyped.
Settings load_settings(const std::filesystem::path& file);

}  // namespace clbench::config
