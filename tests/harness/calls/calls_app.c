/* A program to record. Its first argument names what it does. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;
static const char* argument = "0";
static const int nine = 9;
static int values[16] = {1, 2, 3, 4};

static void fill(cl_command_queue on, cl_event* wait, cl_event* event) {
  clEnqueueFillBuffer(on, buffer, &nine, 4, 0, 16, wait != NULL, wait, event);
}

static void read_back(void) { clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL); }

static cl_program program_of(const char* source) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "-I .", NULL, NULL);
  return program;
}

static void launch(cl_program program) {
  const size_t items = 4;
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
}

static void transfers(void) {
  const size_t zero[3] = {0}, one[3] = {1, 0, 0}, box[3] = {2, 2, 1};
  const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  size_t pitch = 0;
  fill(queue, NULL, NULL);
  int* mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 8, 8, 0, NULL, NULL, NULL);
  mapped[1] = 0x55;
  clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
  cl_mem image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 4, 2, 32, values, NULL);
  int* pixels = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_WRITE, one, box, &pitch, NULL, 0, NULL, NULL, NULL);
  pixels[pitch / 4] = 0x66;
  clEnqueueUnmapMemObject(queue, image, pixels, 0, NULL, NULL);
  clEnqueueCopyImageToBuffer(queue, image, buffer, one, box, 32, 0, NULL, NULL);
  int* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 16, 0);
  clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, 16, 0, NULL, NULL);
  memset(shared, 0x77, 16);
  clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL);
  clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 48, 16, shared, 0, NULL, NULL);
  clEnqueueReadBufferRect(queue, buffer, CL_FALSE, zero, one, box, 8, 0, 4, 0, values, 0, NULL, NULL);
  clFinish(queue);
  read_back();
}

static void* open_gate(void* gate) {
  usleep(100000);
  clSetUserEventStatus(gate, CL_COMPLETE);
  return NULL;
}

static void CL_CALLBACK release_event(cl_event event, cl_int status, void* done) {
  clReleaseEvent(event);
  clSetUserEventStatus(done, status);
}

static void threads(void) {
  cl_event gate = clCreateUserEvent(context, NULL), done = clCreateUserEvent(context, NULL), filled;
  pthread_t other;
  fill(queue, &gate, &filled);
  clSetEventCallback(filled, CL_COMPLETE, release_event, done);
  pthread_create(&other, NULL, open_gate, gate);
  read_back();
  pthread_join(other, NULL);
  clWaitForEvents(1, &done);
}

static void binary(void) {
  cl_program program = program_of("#include \"seven.h\"\nkernel void k(global int* a) { a[0] = SEVEN; }");
  size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  unsigned char* bytes = malloc(size);
  const unsigned char* given = bytes;
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL);
  clReleaseProgram(program);
  program = clCreateProgramWithBinary(context, 1, &device, &size, &given, NULL, NULL);
  free(bytes);
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
  clCreateKernel(program, "k", NULL);
}

static void release_twice(void) {
  clReleaseMemObject(buffer);
  clReleaseMemObject(buffer);
}

static void change_source(void) {
  clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL);
  values[0] = 7;
  clFinish(queue);
}

static void race(void) {
  launch(program_of("kernel void k(global int* a) { a[get_global_id(0)] = 1; }"));
  cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
  fill(other, NULL, NULL);
  clFinish(other);
  clFinish(queue);
}

static void wild_kernel(void) {
  launch(program_of("kernel void k(global int* a) { a[(1L << 44) + get_global_id(0)] = 1; }"));
  clFinish(queue);
}

static void bad_image(void) {
  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  if (clCreateImage2D(context, 0, &format, 1 << 30, 1, 0, NULL, NULL) == NULL) exit(1);
}

static void give_up(void) {
  read_back();
  exit(3);
}

static void extension(void) {
  cl_int (*set)(cl_mem, cl_mem) = NULL;
  void* address = clGetExtensionFunctionAddressForPlatform(platform, "clSetContentSizeBufferPoCL");
  memcpy(&set, &address, sizeof address);
  set(buffer, NULL);
}

static void child(void) {
  if (fork() == 0) execl("/proc/self/exe", "calls-app", "transfers", (char*)NULL);
  wait(NULL);
}

/* Prints the mean time of a call, in nanoseconds of this thread's CPU time. */
static void many(void) {
  const long count = atol(argument);
  struct timespec start, end;
  size_t size = 0;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  for (long i = 0; i < count; i += 3) {
    clRetainMemObject(buffer);
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    clReleaseMemObject(buffer);
  }
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
  printf("%ld\n", ((end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec) / count);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } modes[] = {{"transfers", transfers}, {"threads", threads}, {"binary", binary}, {"release-twice", release_twice},
               {"change-source", change_source}, {"race", race}, {"wild-kernel", wild_kernel}, {"bad-image", bad_image},
               {"give-up", give_up}, {"extension", extension}, {"child", child}, {"many", many}};
  if (argc > 2) argument = argv[2];
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  for (size_t i = 0; argc > 1 && i < sizeof modes / sizeof *modes; ++i) {
    if (strcmp(argv[1], modes[i].name) == 0) modes[i].run();
  }
  return 0;
}
