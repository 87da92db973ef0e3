#include "harness/run/supervisor/spawn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <string>
#include <vector>
#include "harness/run/protocol/channel.hpp"
#include "harness/run/supervisor/system.hpp"
#include "support/error.hpp"

namespace clbench::supervisor {
namespace {

// From the fork to the exec, only async-signal-safe calls may be made.

bool connect_descriptors(ChildEnds ends, bool keeps_stdin) {
  constexpr int channel = protocol::channel_descriptor;
  if (!keeps_stdin) close(STDIN_FILENO);
  if ((!keeps_stdin && open("/dev/null", O_RDONLY) != STDIN_FILENO) ||
      dup2(ends.out, STDOUT_FILENO) < 0 || dup2(ends.err, STDERR_FILENO) < 0)
    return false;
  close(channel);
  return ends.channel < 0 || dup2(ends.channel, channel) >= 0;
}

void reset_signals() {
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// If it cannot, it writes errno to `complaints`.
[[noreturn]] void become(const ProcessSpec& spec, ChildEnds ends, bool traced, int complaints,
                         char* const* argv, char* const* environment) {
  if (setsid() >= 0 && chdir(spec.folder.c_str()) == 0 &&
      connect_descriptors(ends, spec.echo_stdout.has_value())) {
    complaints = dup2(complaints, protocol::channel_descriptor + 1);
    fcntl(complaints, F_SETFD, FD_CLOEXEC);
    close_from(protocol::channel_descriptor + 2);
    reset_signals();
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    prepare_for_exec(traced);
    execve(argv[0], argv, environment);
  }
  const int cause = errno;
  [[maybe_unused]] const ssize_t written = write(complaints, &cause, sizeof cause);
  _exit(EXIT_FAILURE);
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

pid_t spawn(const ProcessSpec& spec, ChildEnds ends, bool traced) {
  std::vector<std::string> arguments = spec.argv;
  std::vector<std::string> variables;
  variables.reserve(spec.environment.size());
  for (const auto& [name, value] : spec.environment)
    variables.push_back(fmt::format("{}={}", name, value));
  const std::vector<char*> argv = pointers_to(arguments);
  const std::vector<char*> environment = pointers_to(variables);

  auto [complaints, far_end] = PipeEnds();
  const pid_t pid = checked(fork(), "fork");
  if (pid == 0) become(spec, ends, traced, far_end.get(), argv.data(), environment.data());
  far_end = Descriptor();
  int cause = 0;
  if (read(complaints.get(), &cause, sizeof cause) <= 0) return pid;
  throw InputError(fmt::format("cannot start {} in {}: {}", spec.argv.front(), spec.folder.string(),
                               std::strerror(cause)));
}

}  // namespace clbench::supervisor
