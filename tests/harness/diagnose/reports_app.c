// The five public reports that prompted the project, each as the few calls that showed it.
// Usage: reports-app NAME [OPTIONS]. It exits with 1 if a call fails or a result is wrong.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { count = 64 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void check(cl_int error, const char* call) {
  if (error == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with %d\n", call, error);
  exit(1);
}

static void print_message(const char* text, const void* more, size_t size, void* data) {
  (void)more, (void)size, (void)data;
  fprintf(stderr, "%s\n", text);
}

static cl_kernel built(const char* source, const char* options) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, options, NULL, NULL), "clBuildProgram");
  return clCreateKernel(program, "k", NULL);
}

/// Launches the kernel on a buffer of `room` floats, each of which must then be 3.
static int fills_with_three(cl_kernel kernel, size_t room, const size_t* local) {
  float values[count] = {0};
  const size_t global = count;
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, room * sizeof *values, values, NULL);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out), "clSetKernelArg");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");
  check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, room * sizeof *values, values, 0, NULL, NULL),
        "clEnqueueReadBuffer");
  for (size_t i = 0; i < room; ++i) {
    if (values[i] != 3) return 0;
  }
  return 1;
}

static int passes(const char* name, const char* options) {
  static const char* const fill = "kernel void k(global float* out) { out[get_global_id(0)] = 3; }";
  const size_t group = 16;
  if (strcmp(name, "header") == 0) {
    const char* source =
        "#include \"three.h\"\n"
        "kernel void k(global float* out) { out[get_global_id(0)] = THREE; }";
    return fills_with_three(built(source, options), count, NULL);
  }
  if (strcmp(name, "modf") == 0) {
    const char* source =
        "kernel void split(global float* x) { *x = modf(*x, x + 1); }\n"
        "kernel void k(global float* out) { out[get_global_id(0)] = 3; }";
    return fills_with_three(built(source, options), count, NULL);
  }
  if (strcmp(name, "struct") == 0) {
    const cl_float value[3] = {1, 2, 0};
    cl_kernel kernel = built(
        "struct pair { float a, b, c; };\n"
        "kernel void k(global float* out, struct pair p) { out[get_global_id(0)] = p.a + p.b; }",
        options);
    check(clSetKernelArg(kernel, 1, sizeof value, value), "clSetKernelArg");
    return fills_with_three(kernel, count, NULL);
  }
  if (strcmp(name, "chunks") == 0) {
    const cl_ulong size = count;
    cl_kernel kernel = built(
        "kernel void k(global float* out, ulong n) {\n"
        "  ulong chunk = (n + get_global_size(0) - 1) / get_global_size(0);\n"
        "  ulong start = chunk * get_global_id(0);\n"
        "  for (ulong i = start; i < min(n, start + chunk); ++i) out[i] = 3;\n"
        "}",
        options);
    check(clSetKernelArg(kernel, 1, sizeof size, &size), "clSetKernelArg");
    return fills_with_three(kernel, count, NULL);
  }
  if (strcmp(name, "groups") == 0) return fills_with_three(built(fill, options), count, &group);
  return fills_with_three(built(fill, options), count - (strcmp(name, "short") == 0), NULL);
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  cl_platform_id platform;
  check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
  context = clCreateContext(NULL, 1, &device, strcmp(argv[1], "callback") ? NULL : print_message,
                            NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  return !passes(argv[1], argc > 2 ? argv[2] : "");
}
