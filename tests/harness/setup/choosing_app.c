// choosing-app gpu|any|first [launch]: takes a GPU, a GPU or else any device, or the first device of
// the last platform, and makes a queue on it. With `launch` it adds 1 to a number there.
// If LOADER is defined, it opens that library by name, as hashcat and OpenCV do.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#ifdef LOADER
#define CL(name) ((__typeof__(&name))dlsym(dlopen(LOADER, RTLD_LAZY), #name))
#else
#define CL(name) name
#endif

static int add_one(cl_context context, cl_command_queue queue) {
  const char* source = "kernel void add_one(global int* x) { *x += 1; }";
  cl_program program = CL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
  CL(clBuildProgram)(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = CL(clCreateKernel)(program, "add_one", NULL);
  int x = 6;
  cl_mem buffer = CL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, sizeof x, &x, NULL);
  CL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &buffer);
  const size_t one = 1;
  CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
  CL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof x, &x, 0, NULL, NULL);
  return x != 7;
}

int main(int argc, char** argv) {
#ifdef LOADER
  if (dlopen(LOADER, RTLD_LAZY) == NULL) return 3;
#endif
  cl_platform_id platforms[8];
  cl_uint count = 0;
  if (CL(clGetPlatformIDs)(8, platforms, &count) != CL_SUCCESS) return 1;
  const int takes_first = strcmp(argv[1], "first") == 0;
  cl_device_id device = NULL;
  for (cl_uint i = 0; i < count && device == NULL && !takes_first; ++i)
    CL(clGetDeviceIDs)(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL);
  if (device == NULL && strcmp(argv[1], "gpu") != 0)
    CL(clGetDeviceIDs)(platforms[count - 1], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  if (device == NULL) return 1;
  cl_context context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = CL(clCreateCommandQueue)(context, device, 0, NULL);
  return argc > 2 ? add_one(context, queue) : 0;
}
