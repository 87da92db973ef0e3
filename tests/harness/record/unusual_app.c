/* A program to record that does what a recording cannot simply copy. Each argument names one thing
   to do. With AS_LAYER it is instead a user's own layer, which adds Intel's USM to any driver,
   and appends a line to the file $SOURCES_LOG for each program that is made from source. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_gl.h>
#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef cl_int (*SetPointer)(cl_kernel, cl_uint, const void *);
typedef union {
  void *address;
  SetPointer set_pointer;
  void *(*create)(cl_uint, cl_command_queue *, void *, cl_int *);
  cl_int (*add)(void *, void *, void *, cl_kernel, cl_uint, size_t *, size_t *, size_t *, cl_uint,
                void *, void *, void *);
  cl_int (*finalize)(void *);
  cl_int (*enqueue)(cl_uint, void *, void *, cl_uint, void *, void *);
} Extension;

#ifdef AS_LAYER

static cl_icd_dispatch own;
static const cl_icd_dispatch *below;

static void *find(cl_platform_id platform, const char *name) {
  if (strcmp(name, "clSetKernelArgMemPointerINTEL") == 0)
    return (Extension){.set_pointer = below->clSetKernelArgSVMPointer}.address;
  return below->clGetExtensionFunctionAddressForPlatform(platform, name);
}

static cl_program from_source(cl_context context, cl_uint count, const char **strings,
                              const size_t *lengths, cl_int *error) {
  FILE *log = getenv("SOURCES_LOG") ? fopen(getenv("SOURCES_LOG"), "a") : NULL;
  if (log) fputs("source\n", log), fclose(log);
  return below->clCreateProgramWithSource(context, count, strings, lengths, error);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *written) {
  (void)name, (void)size;
  if (value) *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
  if (written) *written = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *own_entries,
                   const cl_icd_dispatch **table) {
  below = target, own.clGetExtensionFunctionAddressForPlatform = find;
  own.clCreateProgramWithSource = from_source;
  *own_entries = entries, *table = &own;
  return CL_SUCCESS;
}

#else

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem out;
static size_t one = 1;

static const char *const bump = "kernel void k(global int* a) { ++*a; }";

static Extension extension(const char *name) {
  return (Extension){clGetExtensionFunctionAddressForPlatform(platform, name)};
}

static cl_kernel kernel_of(cl_program program) {
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  if (clSetKernelArg(kernel, 0, sizeof out, &out)) exit(3);
  return kernel;
}

static cl_kernel built(const char *source, const char *options) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, options, NULL, NULL);
  return kernel_of(program);
}

static void launch(cl_kernel kernel) {
  if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL)) exit(4);
}

static void make_kernel(cl_program program, void *kernel) {
  *(cl_kernel *)kernel = kernel_of(program);
}

static void kernel_from_callback(void) {
  const char *source = bump;
  cl_kernel kernel = NULL;
  clBuildProgram(clCreateProgramWithSource(context, 1, &source, NULL, NULL), 0, NULL, "",
                 make_kernel, &kernel);
  launch(kernel);
}

static void usm(void) {
  cl_kernel kernel = built(bump, "");
  extension("clSetKernelArgMemPointerINTEL").set_pointer(kernel, 0, clSVMAlloc(context, 0, 4, 0));
  launch(kernel);
}

static void command_buffer(void) {
  void *commands = extension("clCreateCommandBufferKHR").create(1, &queue, NULL, NULL);
  extension("clCommandNDRangeKernelKHR")
      .add(commands, NULL, NULL, built(bump, ""), 1, NULL, &one, &one, 0, NULL, NULL, NULL);
  extension("clFinalizeCommandBufferKHR").finalize(commands);
  for (int i = 0; i < 3; ++i)
    extension("clEnqueueCommandBufferKHR").enqueue(0, NULL, commands, 0, NULL, NULL), clFinish(queue);
}

static void pointer_to_the_host(void) {
  static int *target;
  cl_kernel kernel = built("struct link { global int* to; };\n"
                           "kernel void k(global struct link* a) { *a->to = 1; }", "");
  void *link = clSVMAlloc(context, 0, sizeof target, 0);
  target = malloc(1 << 20);
  clEnqueueSVMMemcpy(queue, CL_TRUE, link, &target, sizeof target, 0, NULL, NULL);
  clSetKernelArgSVMPointer(kernel, 0, link), launch(kernel);
}

/* The kernel fills in a list, in SVM that the heap last used for addresses. */
static void stale_addresses(void) {
  enum { WORDS = 4096 };
  cl_kernel kernel = built("struct link { global struct link* to; };\n"
                           "kernel void k(global struct link* a) { a->to = 0; }", "");
  void *volatile *used = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, WORDS * sizeof *used, 0);
  for (int i = 0; i < WORDS; ++i) used[i] = kernel;
  clSVMFree(context, (void *)used);
  clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(context, 0, WORDS * sizeof *used / 2, 0));
  launch(kernel);
}

/* A kernel spins until the host sets a flag, which the host does only after another launch. */
static void handshake(cl_svm_mem_flags flags) {
  volatile int *flag = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | flags, 4, 0);
  cl_kernel waiter = built("kernel void k(volatile global int* a) { while (!*a) {} }", "");
  cl_kernel other = built(bump, "");
  *flag = 0;
  clSetKernelArgSVMPointer(waiter, 0, (void *)flag), launch(waiter), launch(other), clFlush(queue);
  *flag = 1;
}

static unsigned next_noise(unsigned *state) {
  return *state ^= *state << 13, *state ^= *state >> 17, *state ^= *state << 5;
}

/* Each launch leaves the noise in a buffer of this size as it is, but for the first word. */
static void noise(size_t bytes, int launches, int renews) {
  unsigned *words = malloc(bytes), state = 1;
  cl_kernel kernel = built(bump, "");
  cl_mem buffer = clCreateBuffer(context, 0, bytes, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  for (int i = 0; i < launches; ++i) {
    if (i == 0 || renews) {
      for (size_t at = 0; at < bytes / 4; ++at) words[at] = next_noise(&state);
      clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, words, 0, NULL, NULL);
    }
    launch(kernel);
  }
  clFinish(queue), free(words);
}

/* Builds one program of `count` kernels, and launches the first `launched` of them once each. */
static void many_kernels(int count, int launched, const char *options) {
  char *source = malloc(128 * (size_t)count), *end = source, name[16];
  for (int i = 0; i < count; ++i)
    end += sprintf(end, "kernel void k%d(global uint* a) { *a = *a * %du + (*a >> 3) + 1; }\n", i, 2 * i + 3);
  cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, NULL);
  clBuildProgram(program, 0, NULL, options, NULL, NULL);
  for (int i = 0; i < launched; ++i) {
    sprintf(name, "k%d", i);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out), launch(kernel), clReleaseKernel(kernel);
  }
  free(source);
}

/* Makes a buffer of 40 MiB, in which 5 MiB of noise repeat. */
static void pattern(void) {
  const size_t period = 5 << 18, count = 8 * period;
  unsigned *words = malloc(4 * count), state = 1;
  for (size_t at = 0; at < count; ++at) words[at] = at < period ? next_noise(&state) : words[at - period];
  clReleaseMemObject(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * count, words, NULL));
  free(words);
}

int main(int argc, char **argv) {
  int zero = 0;
  if (clGetPlatformIDs(1, &platform, NULL)) return 2;
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, NULL);
#define IS(name) (strcmp(argv[i], name) == 0)
  for (int i = 1; i < argc; ++i) {
    if (IS("callback")) kernel_from_callback();
    if (IS("usm")) usm();
    if (IS("command-buffer")) command_buffer();
    if (IS("host-pointer")) pointer_to_the_host();
    if (IS("stale-addresses")) stale_addresses();
    if (IS("rare-failures")) clRetainSampler(NULL), clCreateFromGLRenderbuffer(NULL, 0, 0, NULL);
    if (IS("atomic-flag")) handshake(CL_MEM_SVM_ATOMICS);
    if (IS("plain-flag")) handshake(0);
    if (IS("variable"))
      launch(built("global int n; kernel void k(global int* a) { *a = ++n; }", "-cl-std=CL2.0"));
    if (IS("macro"))
      launch(built("#define TEXT(x) #x\n#include TEXT(step.h)\n"
                   "kernel void k(global int* a) { *a = STEP; }", "-I headers"));
    if (IS("child") && system("unusual-app usm")) return 5;
    if (IS("kernels") && i + 3 < argc) many_kernels(atoi(argv[i + 1]), atoi(argv[i + 2]), argv[i + 3]);
    if (IS("pattern")) pattern();
    if (IS("peak") && system("grep VmHWM /proc/$PPID/status")) return 6;
    if (IS("noise") && i + 3 < argc)
      noise((size_t)atol(argv[i + 1]), atoi(argv[i + 2]), atoi(argv[i + 3]));
    clFinish(queue);
  }
  return 0;
}

#endif
