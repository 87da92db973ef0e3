// On macOS, dyld binds the program's uses of OpenCL.framework to the functions here, and also
// returns them from dlsym. Only this library's own references still lead to the framework.

#include "harness/capture/stand_in/forward.hpp"

namespace clbench::stand_in {
namespace {

#define FUNCTION(name, count) CLBENCH_FORWARD(forward_##name, name, count)
#include <functions.def>
#undef FUNCTION

struct Interposition {
  const void* replacement;
  const void* replaced;
};

[[gnu::used, gnu::section("__DATA,__interpose")]] const Interposition interpositions[]{
#define FUNCTION(name, count) \
  {reinterpret_cast<const void*>(&forward_##name), reinterpret_cast<const void*>(&::name)},
#include <functions.def>
#undef FUNCTION
};

constexpr cl_icd_dispatch framework_functions() {
  cl_icd_dispatch table{};
#define FUNCTION(name, count) table.name = &::name;
#include <functions.def>
#undef FUNCTION
  return table;
}

}  // namespace

const cl_icd_dispatch& real_functions() {
  static constexpr cl_icd_dispatch table = framework_functions();
  return table;
}

bool loader_has_layers() { return false; }

}  // namespace clbench::stand_in
