#include "harness/supervisor/spawn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/resource.h>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>
#include <csignal>

#include "harness/protocol/channel.hpp"
#include "support/error.hpp"

namespace clbench::supervisor {
namespace {

namespace bp = boost::process::v2;

/// A Boost.Process initialiser. Between fork and exec it makes only async-signal-safe calls.
struct ChildSetup {
  const ProcessSpec& spec;
  ChildEnds ends;
  const char* const* environment;

  template <class Launcher, class... Rest>
  boost::system::error_code on_setup(Launcher& launcher, Rest&&... /*unused*/) {
    launcher.env = environment;
    if (ends.channel >= 0) launcher.fd_whitelist.push_back(protocol::channel_descriptor);
    return {};
  }

  template <class... Rest>
  boost::system::error_code on_exec_setup(Rest&&... /*unused*/) {
    if (setsid() < 0 || chdir(spec.folder.c_str()) < 0 || !connect_descriptors()) {
      return {errno, boost::system::system_category()};
    }
    reset_signals();
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    // When memory runs out, the kernel should take the child and leave us.
    const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    [[maybe_unused]] const ssize_t written = write(score, "1000", 4);
    // Where this is forbidden the child simply runs on.
    if (spec.trace) ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
    return {};
  }

  /// Boost has told the parent why. In 1.81 it would then run our exit handlers in this copy.
  template <class... Rest>
  void on_exec_error(Rest&&... /*unused*/) {
    _exit(EXIT_FAILURE);
  }

  bool connect_descriptors() const {
    return dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
           dup2(ends.out, STDOUT_FILENO) >= 0 && dup2(ends.err, STDERR_FILENO) >= 0 &&
           (ends.channel < 0 || (dup2(ends.channel, protocol::channel_descriptor) >= 0 &&
                                 fcntl(protocol::channel_descriptor, F_SETFD, 0) >= 0));
  }

  static void reset_signals() {
    for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
  }
};

}  // namespace

pid_t spawn(const ProcessSpec& spec, ChildEnds ends) {
  std::vector<std::string> variables;
  std::vector<const char*> environment;
  variables.reserve(spec.environment.size());
  for (const auto& [name, value] : spec.environment) {
    environment.push_back(variables.emplace_back(fmt::format("{}={}", name, value)).c_str());
  }
  environment.push_back(nullptr);

  boost::asio::io_context context;
  boost::system::error_code error;
  bp::process process = bp::default_process_launcher()(
      context.get_executor(), error, spec.argv.front(),
      std::vector<std::string>(spec.argv.begin() + 1, spec.argv.end()),
      ChildSetup{spec, ends, environment.data()});
  if (error) {
    throw InputError(fmt::format("cannot start {} in {}: {}", spec.argv.front(),
                                 spec.folder.string(), error.message()));
  }
  const pid_t pid = process.id();
  process.detach();  // its own wait would mistake a ptrace stop for the end
  return pid;
}

}  // namespace clbench::supervisor
