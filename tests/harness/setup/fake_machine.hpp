#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "harness/judge/setup/checks.hpp"
#include "harness/judge/setup/examine.hpp"
#include "results/setup_finding_json.hpp"
#include "support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A machine in a folder: its drivers, its vendors folder, and its /sys, /dev and /etc.
class FakeMachine : public Sandbox {
 public:
  FakeMachine() { create_directories(path() / "vendors"); }

  std::string at(const std::string& name) const { return path() / name; }

  /// Copies the fake driver to `library`, with these words for its behaviour.
  void add_library(const std::string& library, const std::string& does = "") const {
    write(library + ".does", does + '\n');
    std::filesystem::copy_file(FAKE_DRIVER, at(library));
  }
  /// Also names the library in vendors/NAME.icd.
  void add_driver(const std::string& name, const std::string& does = "",
                  const std::string& library = "") const {
    const std::string file = library.empty() ? "lib/lib" + name + ".so" : library;
    add_library(file, does);
    write("vendors/" + name + ".icd", at(file) + '\n');
  }

  void must(const std::string& command) const {
    const Finished finished = shell(command);
    ASSERT_EQ(finished.status, 0) << command << '\n' << finished.err;
  }

  /// Examines this machine alone, whatever the real one has. Returns "SEVERITY KIND" for each.
  std::vector<std::string> examine(Properties environment = {}, double timeout = 60) {
    environment.insert(
        {{"OPENCL_VENDOR_PATH", at("vendors")}, {"PATH", "/usr/bin:/bin"}, {"HOME", at("home")}});
    supervisor::Supervisor supervisor;
    setup::Facts facts =
        setup::examine(supervisor,
                       {.environment = environment, .timeout = Seconds(timeout), .root = path()})
            .facts;
    // The real machine's drivers show through once the variable is unset, and by their bare names.
    if (facts.loader.cure && facts.loader.cure->name == "OPENCL_VENDOR_PATH")
      facts.loader.cure.reset();
    std::erase_if(facts.drivers, [&](const setup::InstalledDriver& driver) {
      return !driver.registered && !driver.alone.linker.openings.empty() &&
             !driver.alone.linker.openings.at(0).path.starts_with(path().string());
    });
    findings = setup::findings_in(facts);
    return summary();
  }

  /// Runs `bench doctor` as a user would, with this vendors folder.
  std::vector<std::string> doctor(const std::string& arguments, const std::string& before = "") {
    const Finished finished = shell(fmt::format(
        "OPENCL_VENDOR_PATH=$PWD/vendors HOME=$PWD/home {} bench doctor --format json {}", before,
        arguments));
    EXPECT_FALSE(finished.out.empty()) << finished.err;
    findings = finished.json().at("findings");
    EXPECT_EQ(finished.status, setup::has_error(findings) ? 1 : 0);
    // These are about the real machine's GPUs and drivers.
    std::erase_if(findings, [](const setup::Finding& finding) {
      return finding.message.starts_with("OPENCL_VENDOR_PATH=") ||
             (finding.kind != "cpu-fallback" &&
              finding.message.find("PCI id") != std::string::npos);
    });
    return summary();
  }

  std::vector<setup::Finding> findings;  ///< of the last examination

 private:
  std::vector<std::string> summary() const {
    std::vector<std::string> lines;
    for (const setup::Finding& finding : findings)
      lines.push_back(Json(finding.severity).get<std::string>() + ' ' + finding.kind);
    return lines;
  }
};

}  // namespace clbench::testing
