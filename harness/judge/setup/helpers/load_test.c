// clbench-load-test NOTES loader|list|run|run-new LIBRARY...
// Loads a libOpenCL, or drivers with no loader, and notes their platforms and devices. With `run`
// it also runs a small kernel on each device, and with `run-new` one that no cache holds.

#include "notes.h"

#include <time.h>
#include <unistd.h>

enum { max_listed = 64, text_size = 1024 };

static const char* notes;
static char kernel_name[64] = "clbench_doctor";
#define NOTE(...) note_in(notes, __VA_ARGS__)

/// Stores a function's address, which ISO C does not let a cast convert.
static void set_function(void* pointer, void* address) { memcpy(pointer, &address, sizeof address); }

/// Returns whether the call failed, and notes it if so.
static int failed(const char* call, cl_int error) {
  if (error != CL_SUCCESS) NOTE("kernel_error" NEXT "%s returned %d", call, error);
  return error != CL_SUCCESS;
}

/// Nothing is released: the process is about to end, and some drivers crash while they clean up.
static void run_kernel(const cl_icd_dispatch* api, cl_device_id device) {
  const char* source[] = {"kernel void ", kernel_name, "(global int* out) { *out = 42; }"};
  cl_int error = CL_SUCCESS;
  cl_context context = api->clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  if (failed("clCreateContext", error)) return;
  cl_command_queue queue = api->clCreateCommandQueue(context, device, 0, &error);
  if (failed("clCreateCommandQueue", error)) return;
  cl_program program = api->clCreateProgramWithSource(context, 3, source, NULL, &error);
  if (failed("clCreateProgramWithSource", error)) return;
  if (failed("clBuildProgram", api->clBuildProgram(program, 1, &device, "", NULL, NULL))) {
    static char log[1 << 16];
    api->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
    fprintf(stderr, "%s\n", log);
    return;
  }
  cl_kernel kernel = api->clCreateKernel(program, kernel_name, &error);
  if (failed("clCreateKernel", error)) return;
  cl_int value = 0;
  cl_mem buffer = api->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, &error);
  const size_t one = 1;
  if (failed("clCreateBuffer", error) ||
      failed("clSetKernelArg", api->clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer)) ||
      failed("clEnqueueNDRangeKernel",
             api->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL)) ||
      failed("clEnqueueReadBuffer", api->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0,
                                                             sizeof value, &value, 0, NULL, NULL)))
    return;
  if (value != 42) NOTE("kernel_error" NEXT "every call succeeded, but the kernel did not run");
}

static void list_platform(const cl_icd_dispatch* api, cl_platform_id platform, int run) {
  char name[text_size] = "";
  char version[text_size] = "";
  api->clGetPlatformInfo(platform, CL_PLATFORM_NAME, text_size - 1, name, NULL);
  api->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, text_size - 1, version, NULL);
  NOTE("platform" NEXT "%s" NEXT "%s", name, version);
  cl_device_id devices[max_listed];
  cl_uint count = 0;
  if (api->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, max_listed, devices, &count) != CL_SUCCESS)
    return;
  for (cl_uint i = 0; i < count && i < max_listed; ++i) {
    cl_device_type type = 0;
    cl_uint vendor = 0;
    cl_bool has_compiler = CL_FALSE;
    api->clGetDeviceInfo(devices[i], CL_DEVICE_NAME, text_size - 1, name, NULL);
    api->clGetDeviceInfo(devices[i], CL_DEVICE_TYPE, sizeof type, &type, NULL);
    api->clGetDeviceInfo(devices[i], CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    api->clGetDeviceInfo(devices[i], CL_DEVICE_COMPILER_AVAILABLE, sizeof has_compiler,
                         &has_compiler, NULL);
    NOTE("device" NEXT "%s" NEXT "%s" NEXT "0x%04x", name, type_name(type), vendor);
    // An FPGA compiles nothing while a program runs, and is sound all the same.
    if (!run || !has_compiler || !(type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU))) continue;
    NOTE("running");
    run_kernel(api, devices[i]);
    NOTE("ran");
  }
}

static void list_loader(void* library) {
  cl_icd_dispatch api = {0};
#define TAKE(name) set_function(&api.name, dlsym(library, #name))
  TAKE(clGetPlatformIDs), TAKE(clGetPlatformInfo), TAKE(clGetDeviceIDs), TAKE(clGetDeviceInfo);
  if (api.clGetPlatformIDs == NULL) {
    NOTE("load_error" NEXT "it does not define clGetPlatformIDs");
    return;
  }
  static const char* const first_added[][2] = {
      {"1.1", "clCreateSubBuffer"}, {"1.2", "clCreateImage"},
      {"2.0", "clSVMAlloc"},        {"2.1", "clCloneKernel"},
      {"2.2", "clSetProgramSpecializationConstant"},
      {"3.0", "clCreateBufferWithProperties"}};
  const char* version = "1.0";
  for (size_t i = 0; i < sizeof first_added / sizeof *first_added; ++i) {
    if (dlsym(library, first_added[i][1]) != NULL) version = first_added[i][0];
  }
  NOTE("loader" NEXT "%s" NEXT "%s", file_holding(&api.clGetPlatformIDs), version);
  cl_platform_id platforms[max_listed];
  cl_uint count = 0;
  if (api.clGetPlatformIDs(max_listed, platforms, &count) != CL_SUCCESS) return;
  for (cl_uint i = 0; i < count && i < max_listed; ++i) list_platform(&api, platforms[i], 0);
}

/// Does what the extension cl_khr_icd has a loader do.
static void list_driver(void* library, int run) {
  void* (*address_of)(const char*) = NULL;
  cl_int (*get_platforms)(cl_uint, cl_platform_id*, cl_uint*) = NULL;
  set_function(&address_of, dlsym(library, "clGetExtensionFunctionAddress"));
  // A library that is linked to a loader also leads to the loader's function of that name.
  if (address_of != NULL && strstr(file_holding(&address_of), "/libOpenCL.so") == NULL)
    set_function(&get_platforms, address_of("clIcdGetPlatformIDsKHR"));
  if (get_platforms == NULL) set_function(&get_platforms, dlsym(library, "clIcdGetPlatformIDsKHR"));
  if (get_platforms == NULL) {
    NOTE("not_a_driver");
    return;
  }
  cl_platform_id platforms[max_listed];
  cl_uint count = 0;
  if (get_platforms(max_listed, platforms, &count) != CL_SUCCESS) return;
  for (cl_uint i = 0; i < count && i < max_listed; ++i)
    list_platform(*(const cl_icd_dispatch**)platforms[i], platforms[i], run);
}

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  notes = argv[1];
  if (strcmp(argv[2], "run-new") == 0)
    snprintf(kernel_name, sizeof kernel_name, "clbench_doctor_%ld_%ld", (long)time(NULL), (long)getpid());
  for (int i = 3; i < argc; ++i) {
    void* library = dlopen(argv[i], RTLD_LAZY | RTLD_LOCAL);
    if (library == NULL) {
      NOTE("load_error" NEXT "%s", dlerror());
    } else if (strcmp(argv[2], "loader") == 0) {
      list_loader(library);
    } else {
      list_driver(library, strcmp(argv[2], "list") != 0);
    }
  }
  NOTE("finished");
  fflush(NULL);
  _Exit(0);
}
