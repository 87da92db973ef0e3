/* Calls CLBlast's routines of all three levels on small matrices, at two sizes each. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdio.h>

enum { ROOM = 64 * 64 };
static cl_context context;
static unsigned state = 1;
static int failures;

static cl_mem noise(void) {
  static float values[ROOM];
  for (int i = 0; i < ROOM; ++i) {
    state = state * 1664525 + 1013904223;
    values[i] = (float)(state >> 8) / (1 << 23) - 1;
  }
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
}

#define CALL(routine, ...) failures += CLBlast##routine(__VA_ARGS__, &queue, NULL) != CLBlastSuccess

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 2;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  const CLBlastLayout rows = CLBlastLayoutRowMajor;
  const CLBlastTranspose plain = CLBlastTransposeNo, turned = CLBlastTransposeYes;
  const cl_float2 complex = {{0.5f, -1.5f}};
  for (size_t n = 19; n <= 32; n += 13) {
    CALL(Saxpy, n * n, 0.7f, noise(), 0, 1, noise(), 0, 1);
    CALL(Sscal, n * n, 1.3f, noise(), 0, 2);
    CALL(Sdot, n * n, noise(), 0, noise(), 0, 1, noise(), 0, 1);
    CALL(Snrm2, n * n, noise(), 0, noise(), 0, 1);
    CALL(iSamax, n * n, noise(), 0, noise(), 0, 1);
    CALL(Caxpy, n * n, complex, noise(), 0, 1, noise(), 0, 1);
    CALL(Sgemv, rows, plain, n, n, 0.7f, noise(), 0, n, noise(), 0, 1, 0.2f, noise(), 0, 1);
    CALL(Sgemv, rows, turned, n, n, 0.7f, noise(), 0, n, noise(), 0, 1, 0.2f, noise(), 0, 1);
    CALL(Sger, rows, n, n, 0.7f, noise(), 0, 1, noise(), 0, 1, noise(), 0, n);
    CALL(Somatcopy, rows, turned, n, n, 0.7f, noise(), 0, n, noise(), 0, n);
    CALL(Sgemm, rows, plain, plain, n, n, n, 0.7f, noise(), 0, n, noise(), 0, n, 0.2f, noise(), 0, n);
    CALL(Ssyrk, rows, CLBlastTriangleUpper, plain, n, n, 0.7f, noise(), 0, n, 0.2f, noise(), 0, n);
  }
  clFinish(queue);
  printf("%d calls failed\n", failures);
  return failures != 0;
}
