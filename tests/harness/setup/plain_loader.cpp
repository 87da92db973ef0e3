// A libOpenCL with no layers, as CUDA's has none. It offers the platforms of the library in
// OCL_ICD_FILENAMES. Like an old loader, it lacks OpenCL 3.0's clCreateBufferWithProperties.

#include <dlfcn.h>

#include <cstdlib>

#include "harness/capture/stand_in/forward.hpp"

#define clCreateBufferWithProperties(...) lacking(__VA_ARGS__)
#define FUNCTION(name, count) extern "C" CLBENCH_FORWARD(name, name, count)
#include <functions.def>

namespace clbench::stand_in {

const cl_icd_dispatch& destination() {
  static const cl_icd_dispatch table = [] {
    void* driver = dlopen(std::getenv("OCL_ICD_FILENAMES"), RTLD_NOW);
    const auto address_of =
        reinterpret_cast<void* (*)(const char*)>(dlsym(driver, "clGetExtensionFunctionAddress"));
    const auto list = reinterpret_cast<decltype(cl_icd_dispatch::clGetPlatformIDs)>(
        address_of("clIcdGetPlatformIDsKHR"));
    cl_platform_id platform = nullptr;
    list(1, &platform, nullptr);
    cl_icd_dispatch functions = **reinterpret_cast<cl_icd_dispatch**>(platform);
    functions.clGetPlatformIDs = list;
    return functions;
  }();
  return table;
}

void fail_for_lack_of(const char* /*function*/) { std::abort(); }

}  // namespace clbench::stand_in
