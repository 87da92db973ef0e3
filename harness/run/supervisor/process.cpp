#include "harness/run/supervisor/process.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#ifdef __APPLE__
extern char** environ;
#endif

namespace clbench::supervisor {

std::string signal_name(int signal) {
#define CLBENCH_NAMED(name) \
  { name, #name }
  const std::map<int, const char*> names{CLBENCH_NAMED(SIGHUP),    CLBENCH_NAMED(SIGINT),
                                         CLBENCH_NAMED(SIGQUIT),   CLBENCH_NAMED(SIGILL),
                                         CLBENCH_NAMED(SIGTRAP),   CLBENCH_NAMED(SIGABRT),
                                         CLBENCH_NAMED(SIGBUS),    CLBENCH_NAMED(SIGFPE),
                                         CLBENCH_NAMED(SIGKILL),   CLBENCH_NAMED(SIGUSR1),
                                         CLBENCH_NAMED(SIGSEGV),   CLBENCH_NAMED(SIGUSR2),
                                         CLBENCH_NAMED(SIGPIPE),   CLBENCH_NAMED(SIGALRM),
                                         CLBENCH_NAMED(SIGTERM),   CLBENCH_NAMED(SIGXCPU),
                                         CLBENCH_NAMED(SIGXFSZ),   CLBENCH_NAMED(SIGVTALRM),
                                         CLBENCH_NAMED(SIGPROF),   CLBENCH_NAMED(SIGSYS),
#ifdef __linux__
                                         CLBENCH_NAMED(SIGSTKFLT), CLBENCH_NAMED(SIGPOLL),
                                         CLBENCH_NAMED(SIGPWR)
#endif
  };
#undef CLBENCH_NAMED
  return names.contains(signal) ? names.at(signal) : "SIG" + std::to_string(signal);
}

bool is_fault_signal(int signal) {
  constexpr std::array faults{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
  return std::ranges::count(faults, signal) != 0;
}

bool is_termination_signal(int signal) {
  return signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT;
}

Properties own_environment() {
  Properties variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const char* equals = std::strchr(*entry, '=')) {
      variables.emplace(std::string(*entry, equals - *entry), equals + 1);
    }
  }
  return variables;
}

std::vector<std::string> searched_on_path(const std::vector<std::string>& argv,
                                          const Properties& environment) {
  // The shell never sees the arguments as code. macOS takes DYLD_* from its environment, so it is
  // handed those to set again.
  std::vector<std::string> words{
      "/bin/sh", "-c", R"(while [ "$1" != -- ]; do export "$1"; shift; done; shift; exec "$@")",
      "sh"};
  for (const auto& [name, value] : environment) {
    if (name.starts_with("DYLD_")) words.emplace_back(name).append("=").append(value);
  }
  words.emplace_back("--");
  words.insert(words.end(), argv.begin(), argv.end());
  return words;
}

}  // namespace clbench::supervisor
