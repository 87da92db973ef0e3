#include "harness/capture/stand_in/forward.hpp"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/capture/stand_in/variables.hpp"

namespace clbench::stand_in {
namespace {

// The API has no argument that could carry this state.
cl_icd_dispatch layered;
pthread_once_t started = PTHREAD_ONCE_INIT;
thread_local bool is_starting = false;

void put_layer_on_top(const char* path) {
  void* layer = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (layer == nullptr) {
    std::fprintf(stderr, "clbench: %s\n", dlerror());
    return;
  }
  const auto initialise = reinterpret_cast<pfn_clInitLayer>(dlsym(layer, "clInitLayer"));
  cl_uint entries = sizeof layered / sizeof(void*);
  const cl_icd_dispatch* hooks = nullptr;
  if (initialise == nullptr ||
      initialise(entries, &real_functions(), &entries, &hooks) != CL_SUCCESS)
    return;
#define FUNCTION(name, count)                                                                 \
  if (offsetof(cl_icd_dispatch, name) < entries * sizeof(void*) && layered.name != nullptr && \
      hooks->name != nullptr)                                                                 \
    layered.name = hooks->name;
#include <functions.def>
#undef FUNCTION
}

void start() {
  layered = real_functions();
  const char* layer = std::getenv(layer_variable);
  if (layer == nullptr || layered.clGetPlatformIDs == nullptr) return;
  const char* listed = std::getenv("OPENCL_LAYERS");
  if (listed != nullptr && std::strstr(listed, layer) != nullptr && loader_has_layers()) return;
  is_starting = true;
  cl_uint platforms = 0;
  if (std::getenv(early_variable) == nullptr) layered.clGetPlatformIDs(0, nullptr, &platforms);
  put_layer_on_top(layer);
  is_starting = false;
}

}  // namespace

const cl_icd_dispatch& destination() {
  // The loader or a driver may call the API while it is being loaded.
  if (is_starting) return real_functions();
  pthread_once(&started, start);
  return layered;
}

void fail_for_lack_of(const char* function) {
  std::fprintf(stderr, "symbol lookup error: undefined symbol: %s\n", function);
  _exit(127);
}

}  // namespace clbench::stand_in
