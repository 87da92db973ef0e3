#define _DEFAULT_SOURCE
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#include <CL/cl_ext.h>
#endif
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PASS, WRONG, CANNOT_RUN, BUILD_ERROR, API_ERROR, CRASH, HANG };
/* Added to the child's exit status, which tells it from an exit() inside the driver. */
enum { OWN_EXIT = 100 };

static cl_platform_id platform;
static cl_device_id device;
static int watched, wrong;

static void leave(int outcome) {
  if (RUNS_EXIT_HANDLERS) exit(watched ? OWN_EXIT + outcome : outcome);
  _exit(watched ? OWN_EXIT + outcome : outcome);
}
