// The OpenCL set-up that every example needs: a device, a queue and a kernel.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
} OpenCL;

static inline void check(cl_int error, const char* call) {
  if (error == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with error %d\n", call, error);
  exit(1);
}

// Takes the first device of the first platform that has one.
static inline OpenCL open_opencl(void) {
  OpenCL cl;
  cl_platform_id platforms[16];
  cl_uint count = 0;
  check(clGetPlatformIDs(16, platforms, &count), "clGetPlatformIDs");
  cl_int error = CL_DEVICE_NOT_FOUND;
  for (cl_uint i = 0; i < count && i < 16 && error != CL_SUCCESS; ++i)
    error = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &cl.device, NULL);
  check(error, "clGetDeviceIDs");
  cl.context = clCreateContext(NULL, 1, &cl.device, NULL, NULL, &error);
  check(error, "clCreateContext");
  cl.queue = clCreateCommandQueue(cl.context, cl.device, 0, &error);
  check(error, "clCreateCommandQueue");
  return cl;
}

static inline void close_opencl(OpenCL cl) {
  clReleaseCommandQueue(cl.queue);
  clReleaseContext(cl.context);
}

static inline cl_kernel build_kernel(OpenCL cl, const char* source, const char* name) {
  cl_int error;
  cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, &error);
  check(error, "clCreateProgramWithSource");
  check(clBuildProgram(program, 1, &cl.device, "", NULL, NULL), "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, name, &error);
  check(error, "clCreateKernel");
  clReleaseProgram(program);
  return kernel;
}

static inline cl_mem copy_to_device(OpenCL cl, const void* data, size_t bytes) {
  cl_int error;
  cl_mem buffer = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, bytes, (void*)data, &error);
  check(error, "clCreateBuffer");
  return buffer;
}
