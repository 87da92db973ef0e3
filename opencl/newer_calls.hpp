#pragma once

#include <dlfcn.h>
#include "opencl/session.hpp"

namespace clbench::opencl {

/// A function of the loader's from after OpenCL 1.2. They are not linked, so that any loader will
/// do. Ends the case as a `skip` if this one lacks it.
template <class Signature>
Signature* newer_call(Session& session, const char* name) {
  session.announce(name);
  void* function = dlsym(RTLD_DEFAULT, name);
  if (function == nullptr)
    throw session.ending(Status::skip, std::string("needs a loader with ") + name);
  return reinterpret_cast<Signature*>(function);
}

}  // namespace clbench::opencl
