// A program whose time is spread over a build, two kernels, transfers and other calls.
// Usage: profiled-app STEPS [WORK]. With a WORK of 0 it builds nothing, and launches nothing.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { items = 1 << 18 };

static const char* source =
    "kernel void iterate(global uint* x, int work) {\n"
    "  uint value = x[get_global_id(0)];\n"
    "  for (int i = 0; i < work; ++i) value = (value ^ value >> 7) * 2654435761u + 1;\n"
    "  x[get_global_id(0)] = value;\n"
    "}\n"
    "kernel void invert(global uint* x) { x[get_global_id(0)] = ~x[get_global_id(0)]; }\n";

static void check(cl_int code) {
  if (code == CL_SUCCESS) return;
  fprintf(stderr, "profiled-app: error %d\n", code);
  exit(1);
}

static void launch(cl_command_queue queue, cl_kernel kernel) {
  const size_t global = items, local = 32;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

int main(int argc, char** argv) {
  const int steps = argc > 1 ? atoi(argv[1]) : 1;
  const cl_int work = argc > 2 ? atoi(argv[2]) : 40;
  static cl_uint input[items], output[items];
  for (cl_uint i = 0; i < items; ++i) input[i] = i % 251;
  cl_platform_id platform;
  cl_device_id device;
  cl_int code;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  check(code);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
  check(code);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof input, NULL, &code);
  check(code);
  cl_kernel iterate = NULL, invert = NULL;
  if (work > 0) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    iterate = clCreateKernel(program, "iterate", &code);
    invert = clCreateKernel(program, "invert", &code);
    check(clSetKernelArg(iterate, 1, sizeof work, &work));
  }
  for (int step = 0; step < steps; ++step) {
    if (work > 0) {
      check(clSetKernelArg(iterate, 0, sizeof(cl_mem), &buffer));
      check(clSetKernelArg(invert, 0, sizeof(cl_mem), &buffer));
    }
    check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof input, input, 0, NULL, NULL));
    if (work > 0) {
      launch(queue, iterate);
      launch(queue, invert);
    }
    check(clFinish(queue));
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4096, output, 0, NULL, NULL));
  }
  check(clReleaseMemObject(buffer));
  return 0;
}
