#include "harness/run/worker/stdout_capture.hpp"

#include "support/error.hpp"
#include "support/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace clbench::worker {
namespace {

constexpr const char* captured_file = "printed";

}  // namespace

StdoutCapture::StdoutCapture() : original_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
  const Descriptor file(open(captured_file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  std::fflush(stdout);
  if (!original_.is_open() || dup2(file.get(), STDOUT_FILENO) < 0) {
    throw InputError("cannot make a file for what the kernel prints");
  }
}

StdoutCapture::~StdoutCapture() {
  std::fflush(stdout);
  dup2(original_.get(), STDOUT_FILENO);
}

std::string StdoutCapture::text() const {
  std::fflush(stdout);
  return read_file(captured_file);
}

}  // namespace clbench::worker
