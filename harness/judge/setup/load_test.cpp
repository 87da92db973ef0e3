#include "harness/judge/setup/load_test.hpp"

#include <fmt/format.h>

#include <csignal>
#include <utility>

#include "harness/judge/setup/paths.hpp"
#include "harness/run/supervisor/child.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

std::string death_of(const supervisor::ProcessEnd& end, Seconds timeout) {
  using Cause = supervisor::ProcessEnd::Cause;
  if (end.cause == Cause::timed_out)
    return fmt::format("gives no answer in {:g} s", timeout.count());
  if (end.cause == Cause::exited)
    return fmt::format("ends the process with exit code {}", end.exit_code);
  return "crashes with " + supervisor::signal_name(end.signal);
}

LoadTest result_of(const std::filesystem::path& notes, const std::string& death) {
  LoadTest test{.death = death};
  ListedDevice* running = nullptr;
  for (const auto& note : read_notes(notes)) {
    const std::string& subject = note[0];
    if (subject == "load_error") {
      test.load_error = note[1];
    } else if (subject == "not_a_driver") {
      test.is_not_a_driver = true;
    } else if (subject == "loader") {
      test.loader_file = note[1];
      test.loader_version = note[2];
    } else if (subject == "platform") {
      test.platforms.push_back({std::string(trimmed(note[1])), std::string(trimmed(note[2]))});
    } else if (subject == "device" && !test.platforms.empty()) {
      test.platforms.back().devices.push_back({std::string(trimmed(note[1])), note[2], note[3]});
    } else if (subject == "running" && !test.platforms.empty()) {
      running = &test.platforms.back().devices.back();
    } else if (subject == "kernel_error" && running != nullptr) {
      running->kernel_error = note[1];
    } else if (subject == "ran" && running != nullptr) {
      running->ran_kernel = running->kernel_error.empty();
      running = nullptr;
    } else if (subject == "finished") {
      test.death.clear();
    }
  }
  if (running != nullptr) running->kernel_error = "it " + std::exchange(test.death, "");
  return test;
}

LoadTest run_load_test(const LoadTester& tester, const char* mode,
                       const std::vector<std::string>& libraries) {
  const TemporaryFolder folder(tester.supervisor.scratch());
  // It is not traced, because a setuid helper such as nvidia-modprobe would lose its rights.
  supervisor::ProcessSpec spec{
      .argv = {helper_path("clbench-load-test"), folder.path() / "notes", mode},
      .environment = tester.environment,
      .folder = tester.folder,
      .timeout = tester.timeout,
      .trace = false};
  spec.argv.insert(spec.argv.end(), libraries.begin(), libraries.end());
  ask_for_linker_logs(spec.environment, folder.path());
  const supervisor::ProcessEnd end = supervisor::Child(tester.supervisor, spec).wait();
  if (end.signal == SIGKILL)
    throw InputError("a test of the drivers was killed from outside, as when memory runs out");
  LoadTest test = result_of(folder.path() / "notes", death_of(end, tester.timeout));
  test.timed_out = end.cause == supervisor::ProcessEnd::Cause::timed_out;
  test.output = end.output;
  // A linker that the driver starts leaves a log as well.
  for (const auto& file : matching_files({"/linker.*"}, folder.path())) {
    if (start_of(file).find("clbench-load-test") != std::string::npos)
      test.linker = read_linker_log(file);
  }
  return test;
}

}  // namespace

LoadTest LoadTester::test_loader(const std::string& loader) const {
  return run_load_test(*this, "loader", {loader});
}

LoadTest LoadTester::test_drivers(const std::vector<std::string>& libraries) const {
  return run_load_test(*this, !run_kernels ? "list" : new_kernels ? "run-new" : "run", libraries);
}

void ask_for_linker_logs(Properties& environment, const std::filesystem::path& folder) {
  environment["LD_DEBUG"] = linker_log_topics;
  environment["LD_DEBUG_OUTPUT"] = folder / "linker";
}

LinkerLog read_linker_log(const std::filesystem::path& file) {
  return parse_linker_log(start_of(file, max_input_bytes));
}

std::filesystem::path helper_path(const std::string& name) {
  std::filesystem::path path = supervisor::Supervisor::own_library(name);
  if (path.empty())
    throw InputError(name + " is missing; it belongs beside bench, or in ../lib/clbench");
  return path;
}

}  // namespace clbench::setup
