#include "harness/supervisor/process.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace clbench::supervisor {

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return "SIG" + (name == nullptr ? std::to_string(signal) : name);
}

bool is_fault_signal(int signal) {
  constexpr std::array faults{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
  return std::ranges::count(faults, signal) != 0;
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

std::vector<std::string> searched_on_path(const std::vector<std::string>& argv) {
  // The shell never sees the arguments as code.
  std::vector<std::string> words{"/bin/sh", "-c", "exec \"$@\"", "sh"};
  words.insert(words.end(), argv.begin(), argv.end());
  return words;
}

}  // namespace clbench::supervisor
