#pragma once

#include <dlfcn.h>

#include <string>

#include "opencl/session.hpp"

namespace clbench::worker {

/// A function of a peer library, which is loaded only now, so that other cases do not pay for it,
/// and then stays. Ends the case as a `skip` if the library or the function is not installed.
template <class Function>
Function* library_function(const opencl::Session& session, const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW);
#ifdef __APPLE__
  // A library is tied to the framework or to a loader, and would crash on the other's objects.
  if (handle != nullptr && dlsym(handle, "clFinish") != reinterpret_cast<void*>(&clFinish))
    throw session.ending(Status::skip,
                         std::string("needs a ") + library + " for this kind of driver");
#endif
  void* function = handle == nullptr ? nullptr : dlsym(handle, name);
  if (function == nullptr) {
    throw session.ending(Status::skip, std::string("needs ") + library + ": " + dlerror());
  }
  return reinterpret_cast<Function*>(function);
}

}  // namespace clbench::worker
