#pragma once

#include "support/descriptor.hpp"

#include <string>

namespace clbench::worker {

/// Sends this process's standard output, where drivers put what kernels print, to a file.
class StdoutCapture {
 public:
  StdoutCapture();
  ~StdoutCapture();
  StdoutCapture(const StdoutCapture&) = delete;
  StdoutCapture& operator=(const StdoutCapture&) = delete;

  std::string text() const;

 private:
  Descriptor original_;
};

}  // namespace clbench::worker
