#pragma once

// The constants of OpenCL 3.0, for code that reads or writes traces. Include this before any other
// OpenCL header, and only from source files: the worker's own code is compiled for OpenCL 1.2.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>
