#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "support/descriptor.hpp"

namespace clbench::supervisor {

/// A process that sleeps until this one dies, even by SIGKILL, and then kills the processes whose
/// environment has `mark` and removes `folder`. Make it before any thread is started.
class Warden {
 public:
  Warden(const std::string& mark, const std::filesystem::path& folder);
  ~Warden();
  Warden(const Warden&) = delete;
  Warden& operator=(const Warden&) = delete;

  pid_t pid() const { return pid_; }

 private:
  pid_t pid_;
  Descriptor lifeline_;
};

}  // namespace clbench::supervisor
