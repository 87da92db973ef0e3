// A valid program that PoCL 3.1 and 7.1 miscompile; see kernels/known-bugs/abs-of-least-int.cl.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

static const char* source =
    "#define LIMIT 999\n"
    "uint distance_of(int offset) { return abs(offset); }\n"
    "kernel void measure(global uint* out) {\n"
    "  uint sum = 0;\n"
    "  for (uint i = 0; i < 4; ++i) sum += i * out[1];\n"
    "  out[1] = sum;\n"
    "  out[0] = distance_of(INT_MIN + (out[0] > LIMIT));\n"
    "}\n";

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
    puts("no device");
    return 2;
  }
  cl_uint values[2] = {0, 1};
  const size_t items = 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "measure", NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  printf("%u %u\n", values[0], values[1]);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseMemObject(out);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return values[0] == 2147483648U && values[1] == 6 ? 0 : 1;
}
