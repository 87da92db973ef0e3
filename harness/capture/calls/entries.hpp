#pragma once

// The one list of the dispatch table's entries, for everything that stands in front of them all.

#include <type_traits>

namespace clbench::calls {

/// Calls `visit(entry, name)` for each entry of the loader's dispatch table but Direct3D's.
/// `entry.value` is a constant pointer to the member.
template <class Table, class Visit>
void for_each_entry(Visit visit) {
#define ENTRY(name)                         \
  if constexpr (requires { &Table::name; }) \
    visit(std::integral_constant<decltype(&Table::name), &Table::name>(), #name);
#define CALL(name, ...) ENTRY(name)
#include "plans/trace/calls.def"
  // The table of calls lacks these, which belong to extensions.
  // clang-format off
  ENTRY(clCreateFromGLBuffer) ENTRY(clCreateFromGLTexture) ENTRY(clCreateFromGLTexture2D)
  ENTRY(clCreateFromGLTexture3D) ENTRY(clCreateFromGLRenderbuffer) ENTRY(clGetGLObjectInfo)
  ENTRY(clGetGLTextureInfo) ENTRY(clEnqueueAcquireGLObjects) ENTRY(clEnqueueReleaseGLObjects)
  ENTRY(clGetGLContextInfoKHR) ENTRY(clCreateEventFromGLsyncKHR) ENTRY(clCreateSubDevicesEXT)
  ENTRY(clRetainDeviceEXT) ENTRY(clReleaseDeviceEXT) ENTRY(clCreateFromEGLImageKHR)
  ENTRY(clEnqueueAcquireEGLObjectsKHR) ENTRY(clEnqueueReleaseEGLObjectsKHR)
  ENTRY(clCreateEventFromEGLSyncKHR) ENTRY(clGetKernelSubGroupInfoKHR)
  // clang-format on
#undef ENTRY
}

}  // namespace clbench::calls
