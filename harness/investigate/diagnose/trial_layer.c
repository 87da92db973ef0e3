// A layer that applies a workaround which belongs in a program's source, so that it can be tried
// on the program as it is. It is in C, because a libstdc++ of its own would displace a driver's.
//   CLBENCH_TRIAL_OPTIONS      is added to the options of each build
//   CLBENCH_TRIAL_KERNEL       names the kernel whose launches get the local size
//   CLBENCH_TRIAL_LOCAL_SIZE   is up to three numbers, or none to leave the size to the driver

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch below;
static cl_icd_dispatch hooks;

typedef void (*Notify)(cl_program, void*);

/// The caller frees the result.
static char* with_added(const char* options) {
  const char* added = getenv("CLBENCH_TRIAL_OPTIONS");
  if (options == NULL) options = "";
  if (added == NULL) added = "";
  const size_t size = strlen(options) + strlen(added) + 2;
  char* both = malloc(size);
  if (both != NULL) snprintf(both, size, "%s %s", options, added);
  return both;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id* devices,
                    const char* options, Notify notify, void* data) {
  char* both = with_added(options);
  const cl_int error = below.clBuildProgram(program, count, devices, both, notify, data);
  free(both);
  return error;
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, cl_uint header_count, const cl_program* headers,
                      const char** names, Notify notify, void* data) {
  char* both = with_added(options);
  const cl_int error = below.clCompileProgram(program, count, devices, both, header_count, headers,
                                              names, notify, data);
  free(both);
  return error;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                     const cl_event* events, cl_event* event) {
  const char* chosen = getenv("CLBENCH_TRIAL_KERNEL");
  const char* text = getenv("CLBENCH_TRIAL_LOCAL_SIZE");
  char name[1024] = "";
  size_t sizes[3] = {1, 1, 1};
  below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
  if (chosen != NULL && text != NULL && strcmp(name, chosen) == 0)
    local = sscanf(text, "%zu %zu %zu", &sizes[0], &sizes[1], &sizes[2]) > 0 ? sizes : NULL;
  return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                      events, event);
}

/// Only the stand-in loads this layer, and it was built with the same table of functions.
cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  below = *target_dispatch;
  hooks.clBuildProgram = build;
  hooks.clCompileProgram = compile;
  hooks.clEnqueueNDRangeKernel = launch;
  *num_entries_ret = num_entries;
  *layer_dispatch_ret = &hooks;
  return CL_SUCCESS;
}
