// Fills an 8-bit image with one colour, and reads it back. The program is right, but PoCL rounds
// the colour down. docs/methods/api-model.md uses it.
#include "opencl_setup.h"

int main(void) {
  OpenCL cl = open_opencl();
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
  cl_int error;
  cl_mem image = clCreateImage(cl.context, CL_MEM_READ_WRITE, &format, &shape, NULL, &error);
  check(error, "clCreateImage");

  const cl_float colour[] = {200.9f / 255, 0, 0, 1};
  const size_t origin[] = {0, 0, 0}, region[] = {1, 1, 1};
  cl_uchar pixel[4];
  check(clEnqueueFillImage(cl.queue, image, colour, origin, region, 0, NULL, NULL),
        "clEnqueueFillImage");
  check(clEnqueueReadImage(cl.queue, image, CL_TRUE, origin, region, 0, 0, pixel, 0, NULL, NULL),
        "clEnqueueReadImage");
  printf("Red is %d, and should be 201.\n", pixel[0]);

  clReleaseMemObject(image);
  close_opencl(cl);
  return pixel[0] != 201;
}
