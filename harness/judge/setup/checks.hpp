#pragma once

// The checks are pure functions of the facts.

#include <optional>
#include <string>
#include <vector>

#include "harness/judge/setup/facts.hpp"
#include "harness/judge/setup/finding.hpp"

namespace clbench::setup {

/// Every problem that the facts show, the errors first. There is an error whenever no device works.
std::vector<Finding> findings_in(const Facts& facts);

// The rest is shared by the files named check_*.cpp.

/// Collects the findings of one examination.
struct Checker {
  const Facts& facts;
  /// How grave it is to lose a driver or a device: an error only if no other one works.
  Severity loss;
  std::vector<Finding> findings;
  /// The PCI vendors whose GPUs' absence a finding about a driver has explained.
  std::vector<std::string> explained_gpus;

  void add(const std::string& entry, Severity severity, const Properties& values);
  bool has(const std::string& kind) const;
  /// The command that installs a package, by its key in known.toml.
  const std::string& command(const std::string& key) const {
    return facts.machine.commands.at(key);
  }
  std::string install_loader() const;
  std::string install_cpu_driver() const;
};

void check_loader(Checker& checker);
void check_drivers(Checker& checker);
void check_gpus(Checker& checker);
void check_program(Checker& checker);

/// Reports why a driver's library did not load, if `opening` shows it. `where` is "" or words such
/// as " in the program".
bool check_opening(Checker& checker, const InstalledDriver& driver, const Opening& opening,
                   Severity severity, const std::string& where);

/// The command that keeps loaders from loading the driver.
std::string disabling_command(const InstalledDriver& driver);
/// The command that lets the loader find the driver in an .icd file.
std::string registering_command(const Loader& loader, const InstalledDriver& driver);

std::string names_of(const std::vector<ListedDevice>& devices);
std::string places_of(const Loader& loader);
/// A sentence that quotes the end of a process's output after a space, or "" if there was none.
std::string last_words(const std::string& output);
/// The first line of `output` that matches the shell pattern, or "".
std::string line_like(const std::string& output, const std::string& pattern);
/// Whether a process failed because two copies of LLVM met in it. It then gives their names.
std::optional<std::string> clashing_llvms(const LinkerLog& linker, const std::string& output);

}  // namespace clbench::setup
