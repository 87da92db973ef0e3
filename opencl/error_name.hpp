#pragma once

#include <cstdint>
#include <string>

namespace clbench::opencl {

/// "CL_INVALID_VALUE" for -30.
std::string error_name(std::int32_t code);

}  // namespace clbench::opencl
