// A layer that notes how a program meets OpenCL: its loader, its environment at the first call,
// what it asks for, and which devices it takes. It changes no call.

#include "notes.h"

#include <CL/cl_layer.h>
#include <limits.h>
#include <unistd.h>

extern char** environ;

static char notes[PATH_MAX];
static cl_icd_dispatch below;
static cl_icd_dispatch hooks;
static _Atomic int calls_noted;

/// A program that asks in a loop must not fill the disk.
#define NOTE_CALL(...)                                      \
  do {                                                      \
    if (calls_noted++ < 10000) note_in(notes, __VA_ARGS__); \
  } while (0)

static cl_int get_platforms(cl_uint entries, cl_platform_id* platforms, cl_uint* count) {
  const cl_int error = below.clGetPlatformIDs(entries, platforms, count);
  if (error == CL_PLATFORM_NOT_FOUND_KHR || (error == CL_SUCCESS && count != NULL && *count == 0))
    NOTE_CALL("no_platform");
  return error;
}

static void note_request(cl_device_type type, int found) {
  if (!found) NOTE_CALL("device_not_found");
  if ((type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU))
    NOTE_CALL("%s", found ? "gpu_found" : "gpu_not_found");
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint entries,
                          cl_device_id* devices, cl_uint* count) {
  const cl_int error = below.clGetDeviceIDs(platform, type, entries, devices, count);
  if (error == CL_SUCCESS || error == CL_DEVICE_NOT_FOUND) note_request(type, error == CL_SUCCESS);
  return error;
}

static cl_context context_from_type(const cl_context_properties* properties, cl_device_type type,
                                    void (*notify)(const char*, const void*, size_t, void*),
                                    void* data, cl_int* error_out) {
  cl_int error = CL_SUCCESS;
  cl_context context = below.clCreateContextFromType(properties, type, notify, data, &error);
  if (error == CL_SUCCESS || error == CL_DEVICE_NOT_FOUND) note_request(type, error == CL_SUCCESS);
  if (error_out != NULL) *error_out = error;
  return context;
}

static cl_command_queue noted(cl_command_queue queue, cl_device_id device) {
  if (queue == NULL) return queue;
  char name[1024] = "";
  cl_device_type type = 0;
  below.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
  below.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  NOTE_CALL("queue" NEXT "%s" NEXT "%s", name, type_name(type));
  return queue;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int* error) {
  return noted(below.clCreateCommandQueue(context, device, properties, error), device);
}

static cl_command_queue create_queue_with(cl_context context, cl_device_id device,
                                          const cl_queue_properties* properties, cl_int* error) {
  return noted(below.clCreateCommandQueueWithProperties(context, device, properties, error),
               device);
}

/// Only the stand-in loads this layer, and it was built with the same table of functions.
cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  const char* folder = getenv("CLBENCH_NOTES");
  if (folder == NULL) return CL_INVALID_OPERATION;
  snprintf(notes, sizeof notes, "%s/notes.%ld", folder, (long)getpid());
  below = *target_dispatch;
  char working_folder[PATH_MAX];
  note_in(notes, "loader" NEXT "%s" NEXT "%s", file_holding(&below.clGetPlatformIDs),
          getcwd(working_folder, sizeof working_folder) != NULL ? working_folder : "/");
  for (char** variable = environ; variable != NULL && *variable != NULL; ++variable)
    note_in(notes, "variable" NEXT "%s", *variable);
  hooks.clGetPlatformIDs = get_platforms;
  hooks.clGetDeviceIDs = get_devices;
  hooks.clCreateContextFromType = context_from_type;
  hooks.clCreateCommandQueue = create_queue;
  hooks.clCreateCommandQueueWithProperties = create_queue_with;
  *num_entries_ret = num_entries;
  *layer_dispatch_ret = &hooks;
  return CL_SUCCESS;
}
