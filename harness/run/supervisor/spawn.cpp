#include "harness/run/supervisor/spawn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>
#include <system_error>
#include <vector>

#include "harness/run/protocol/channel.hpp"
#include "harness/run/supervisor/system.hpp"
#include "support/error.hpp"

namespace clbench::supervisor {
namespace {

namespace bp = boost::process::v2;

void reset_signals() {
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// Boost closes the descriptors that are not `kept`. On Linux, though, version 1.81 misses those
/// below the highest that it keeps, and misses all of them on a kernel without close_range.
void close_all_but(const std::vector<int>& kept) {
  const int highest = *std::ranges::max_element(kept);
  for (int descriptor = 0; descriptor < highest; ++descriptor) {
    if (std::ranges::count(kept, descriptor) == 0) close(descriptor);
  }
  close_from(highest + 1);
}

/// An initialiser of Boost.Process, which has none of its own for a session, a limit or ptrace.
/// Between the fork and the exec it makes only async-signal-safe calls.
struct ChildSetup {
  const ProcessSpec& spec;
  const ChildEnds& ends;
  bool traced;
  const char* const* environment;

  template <class Launcher, class... Rest>
  boost::system::error_code on_setup(Launcher& launcher, Rest&&... /*unused*/) {
    launcher.env = environment;
    std::vector<int>& kept = launcher.fd_whitelist;
    kept.insert(kept.end(), ends.inherited.begin(), ends.inherited.end());
    if (ends.channel >= 0) kept.push_back(protocol::channel_descriptor);
    return {};
  }

  template <class Launcher, class... Rest>
  boost::system::error_code on_exec_setup(Launcher& launcher, Rest&&... /*unused*/) {
    if (chdir(spec.folder.c_str()) != 0 || dup2(ends.out, STDOUT_FILENO) < 0 ||
        dup2(ends.err, STDERR_FILENO) < 0 || (!spec.foreground && !isolate()))
      return {errno, boost::system::system_category()};
    if (ends.ignores_sigchld) std::signal(SIGCHLD, SIG_IGN);
    close_all_but(launcher.fd_whitelist);
    if (traced) request_tracing();
    return {};
  }

  /// Boost has told the parent the cause. Version 1.81 would now run our exit handlers in the
  /// child.
  template <class... Rest>
  void on_exec_error(Rest&&... /*unused*/) {
    _exit(EXIT_FAILURE);
  }

  /// Cuts the child off from our terminal, our stdin and our signal settings.
  bool isolate() const {
    close(STDIN_FILENO);
    if (setsid() < 0 || open("/dev/null", O_RDONLY) != STDIN_FILENO ||
        (ends.channel >= 0 && dup2(ends.channel, protocol::channel_descriptor) < 0))
      return false;
    reset_signals();
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    die_first_when_memory_runs_out();
    return true;
  }
};

}  // namespace

pid_t spawn(const ProcessSpec& spec, const ChildEnds& ends, bool traced) {
  std::vector<std::string> variables;
  std::vector<const char*> environment;
  variables.reserve(spec.environment.size());
  environment.reserve(spec.environment.size() + 1);
  for (const auto& [name, value] : spec.environment)
    environment.push_back(variables.emplace_back(fmt::format("{}={}", name, value)).c_str());
  environment.push_back(nullptr);
  const std::vector<std::string> arguments(spec.argv.begin() + 1, spec.argv.end());

  boost::asio::io_context context;
  boost::system::error_code error;
  bp::default_process_launcher launcher;
  try {
    // The watcher waits by hand, because Boost's wait takes a ptrace stop for the child's end.
    launcher(context.get_executor(), error, spec.argv.front(), arguments,
             ChildSetup{spec, ends, traced, environment.data()})
        .detach();
  } catch (const boost::system::system_error& thrown) {
    // Boost throws if it gets no handle for a child that already runs, and we need no handle.
    if (launcher.pid <= 0) error = thrown.code();
  }
  if (!error) return launcher.pid;
  if (launcher.pid <= 0) throw std::system_error(error.value(), std::generic_category(), "fork");
  waitpid(launcher.pid, nullptr, 0);
  throw InputError(fmt::format("cannot start {} in {}: {}", spec.argv.front(), spec.folder.string(),
                               error.message()));
}

}  // namespace clbench::supervisor
