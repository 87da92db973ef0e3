// A driver with one device that only pretends to run kernels, and so starts at once. The file
// LIBRARY.does beside it lists, a word a line, how it behaves:
//   gpu=VENDOR    its device is a GPU of this PCI vendor
//   crash, hang   it does so when it is asked for platforms
//   clash=TEXT    it writes TEXT and aborts if another driver with this word is loaded
//   node=FILE     it has no device unless it can open the file
//   unless=NAME   it has no device if the variable is set
//   needs=NAME    it has no device unless the variable is set
//   opens=LIBRARY it has no device unless it can load the library
//   refuses[=LOG] it builds no program
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static cl_icd_dispatch table;
static const cl_icd_dispatch* object = &table;
static char name[4096];
static char words[4096];

/// Returns the rest of the line that starts with the word, or NULL.
static const char* does(const char* word) {
  static char rest[4096];
  for (const char* line = words; *line != 0; line += strcspn(line, "\n") + 1) {
    if (strncmp(line, word, strlen(word)) != 0) continue;
    line += strlen(word);
    snprintf(rest, sizeof rest, "%.*s", (int)strcspn(line, "\n"), line);
    return rest;
  }
  return NULL;
}

static cl_int answer(const void* value, size_t size, void* out, size_t* size_out) {
  if (out != NULL) memcpy(out, value, size);
  if (size_out != NULL) *size_out = size;
  return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id id, cl_uint what, size_t room, void* out, size_t* size) {
  const char* text = what == CL_PLATFORM_VERSION      ? "OpenCL 3.0 fake"
                     : what == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                     : what == CL_PLATFORM_NAME       ? name
                                                      : "fake";
  return answer(text, strlen(text) + 1, out, size);
}

static cl_device_type own_type(void) {
  return does("gpu=") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
}

static cl_int device_info(cl_device_id id, cl_uint what, size_t room, void* out, size_t* size) {
  const cl_device_type type = own_type();
  const cl_uint number = what == CL_DEVICE_VENDOR_ID && does("gpu=")
                             ? (cl_uint)strtoul(does("gpu="), NULL, 16)
                             : CL_TRUE;
  if (what == CL_DEVICE_NAME) return answer(name, strlen(name) + 1, out, size);
  if (what == CL_DEVICE_TYPE) return answer(&type, sizeof type, out, size);
  return answer(&number, sizeof number, out, size);
}

static cl_int device_ids(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id* out,
                         cl_uint* count) {
  const int has_device = (type & own_type()) && (!does("node=") || open(does("node="), O_RDWR) >= 0) &&
                         (!does("unless=") || !getenv(does("unless="))) &&
                         (!does("needs=") || getenv(does("needs="))) &&
                         (!does("opens=") || dlopen(does("opens="), RTLD_NOW));
  if (count != NULL) *count = has_device;
  if (out != NULL && has_device) *out = (cl_device_id)&object;
  return has_device ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static void* made(cl_int* error) {
  if (error != NULL) *error = CL_SUCCESS;
  return &object;
}

static cl_context context(const cl_context_properties* p, cl_uint n, const cl_device_id* d,
                          void (*f)(const char*, const void*, size_t, void*), void* u, cl_int* e) {
  return made(e);
}
static cl_command_queue queue(cl_context c, cl_device_id d, cl_bitfield p, cl_int* e) {
  return made(e);
}
static cl_program program(cl_context c, cl_uint n, const char** s, const size_t* l, cl_int* e) {
  return made(e);
}
static cl_int build(cl_program p, cl_uint n, const cl_device_id* d, const char* o,
                    void (*f)(cl_program, void*), void* u) {
  return does("refuses") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}
static cl_int build_log(cl_program p, cl_device_id d, cl_uint w, size_t r, void* out, size_t* size) {
  const char* log = does("refuses=") ? does("refuses=") : "no compiler today";
  return answer(log, strlen(log) + 1, out, size);
}
static cl_kernel kernel(cl_program p, const char* n, cl_int* e) { return made(e); }
static cl_mem buffer(cl_context c, cl_mem_flags f, size_t s, void* h, cl_int* e) { return made(e); }
static cl_int argument(cl_kernel k, cl_uint i, size_t s, const void* v) { return CL_SUCCESS; }
static cl_int launch(cl_command_queue q, cl_kernel k, cl_uint d, const size_t* o, const size_t* g,
                     const size_t* l, cl_uint n, const cl_event* w, cl_event* e) {
  return CL_SUCCESS;
}
static cl_int read_buffer(cl_command_queue q, cl_mem m, cl_bool b, size_t o, size_t s, void* out,
                          cl_uint n, const cl_event* w, cl_event* e) {
  *(cl_int*)out = 42;
  return CL_SUCCESS;
}

static void start(void) {
  Dl_info self;
  dladdr(&table, &self);
  snprintf(name, sizeof name, "%s.does", self.dli_fname);
  if (read(open(name, O_RDONLY), words, sizeof words - 2) < 0) words[0] = 0;
  snprintf(name, sizeof name, "%s", strrchr(self.dli_fname, '/') + 1);
  if (does("crash")) abort();
  while (does("hang")) pause();
  if (does("clash=") && getenv("FAKE_DRIVER_LOADED")) {
    fprintf(stderr, "%s\n", does("clash="));
    abort();
  }
  if (does("clash=")) setenv("FAKE_DRIVER_LOADED", "1", 1);
  table = (cl_icd_dispatch){.clGetPlatformInfo = platform_info, .clGetDeviceIDs = device_ids,
                            .clGetDeviceInfo = device_info, .clCreateContext = context,
                            .clCreateCommandQueue = queue, .clCreateProgramWithSource = program,
                            .clBuildProgram = build, .clGetProgramBuildInfo = build_log,
                            .clCreateKernel = kernel, .clCreateBuffer = buffer,
                            .clSetKernelArg = argument, .clEnqueueNDRangeKernel = launch,
                            .clEnqueueReadBuffer = read_buffer};
}

static cl_int platform_ids(cl_uint room, cl_platform_id* out, cl_uint* count) {
  if (name[0] == 0) start();
  if (count != NULL) *count = 1;
  if (out != NULL) *out = (cl_platform_id)&object;
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* func_name) {
  if (strcmp(func_name, "clGetPlatformInfo") == 0) return __extension__(void*) platform_info;
  return strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0 ? __extension__(void*) platform_ids : NULL;
}
// NOLINTEND(misc-unused-parameters)
