// The least that a process can do with a driver: the floor under a case's cost.

#include <CL/opencl.hpp>

int main() {
  const cl::Context context(CL_DEVICE_TYPE_ALL);
  const cl::CommandQueue queue(context);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 100);
  return queue.enqueueFillBuffer(buffer, 1.0F, 0, 100) == CL_SUCCESS && queue.finish() == CL_SUCCESS
             ? 0
             : 1;
}
