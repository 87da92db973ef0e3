// Squares four numbers. It has a bug on purpose: nothing makes the read wait for the kernel.
#include "opencl_setup.h"

int main(void) {
  OpenCL cl = open_opencl();
  cl_command_queue transfers = clCreateCommandQueue(cl.context, cl.device, 0, NULL);
  cl_kernel square = build_kernel(
      cl, "kernel void square(global int* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }",
      "square");
  cl_int x[] = {1, 2, 3, 4};
  const size_t count = 4;
  cl_mem values = copy_to_device(cl, x, sizeof x);
  clSetKernelArg(square, 0, sizeof values, &values);

  clEnqueueNDRangeKernel(cl.queue, square, 1, NULL, &count, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(transfers, values, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL);
  printf("%d %d %d %d\n", x[0], x[1], x[2], x[3]);

  clFinish(cl.queue);
  clReleaseMemObject(values);
  clReleaseKernel(square);
  clReleaseCommandQueue(transfers);
  close_opencl(cl);
  return x[3] != 16;
}
