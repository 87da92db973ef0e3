#pragma once

#include <span>
#include <string>

#include "support/embedded.hpp"

namespace clbench::workloads {

/// Every file under kernels/.
std::span<const EmbeddedFile> kernel_files();

/// The text of kernels/`name`.
inline std::string kernel_source(std::string_view name) {
  return std::string(embedded_text(kernel_files(), name));
}

}  // namespace clbench::workloads
