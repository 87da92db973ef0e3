/* A program to record. Its first argument chooses what it does, and it prints a sum of its results.
   `app run SOURCE ITEMS` launches k(out, in) on floats that it makes up. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1024 };
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static int numbers[COUNT];

#define IS(name) (strcmp(argv[1], name) == 0)
#define ARG(kernel, index, value) clSetKernelArg(kernel, index, sizeof(value), &(value))

static void hear(const char *text, const void *more, size_t size, void *data) {
  (void)more, (void)size, (void)data;
  fprintf(stderr, "heard: %s\n", text);
}

static cl_program from(const char *source) {
  return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

static cl_kernel built(cl_program program, const char *options, const char *name) {
  if (clBuildProgram(program, 0, NULL, options, NULL, NULL)) exit(3);
  return clCreateKernel(program, name, NULL);
}

static cl_mem buffer(cl_mem_flags flags) {
  return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
}

static void launch(cl_command_queue on, cl_kernel kernel, size_t items) {
  const size_t group = items % 8 ? 1 : 8;
  if (clEnqueueNDRangeKernel(on, kernel, 1, NULL, &items, &group, 0, NULL, NULL)) exit(4);
}

static void show(cl_command_queue on, cl_mem memory) {
  unsigned got[COUNT], sum = 0;
  clEnqueueReadBuffer(on, memory, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL);
  for (int i = 0; i < COUNT; ++i) sum = sum * 31 + got[i];
  printf("%u\n", sum), fflush(stdout);
}

static const char *const add =
    "kernel void add(global int* a, int n) { a[get_global_id(0)] += n; }";

static void add_once(cl_command_queue on, cl_kernel kernel, int n) {
  cl_mem a = buffer(0);
  ARG(kernel, 0, a), ARG(kernel, 1, n), launch(on, kernel, COUNT), show(on, a);
}

static void memory_kinds(void) {
  cl_program program = from(
      "#include \"step.h\"\n"
      "typedef struct { char tag; double x; float3 v; } P;\n"
      "kernel void parts(global int* a, global int* b, global int* c, global int* none) {\n"
      "  int i = get_global_id(0); a[i] = 7; c[i] = b[i] + (none ? 0 : STEP); }\n"
      "kernel void structs(global P* out, P p, local int* t, global const int* hidden) {\n"
      "  t[get_local_id(0)] = hidden[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  P q = p; q.x += t[7 - get_local_id(0)]; out[get_global_id(0)] = q; }\n"
      "kernel void pixels(global float4* out, read_only image3d_t in, sampler_t s) {\n"
      "  int i = get_global_id(0); out[i] = read_imagef(in, s, (int4)(i, i / 2, i / 4, 0)); }");
  cl_kernel kernel = built(program, "-I headers", "parts");
  cl_mem whole = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof numbers, numbers, NULL);
  int *mapped = clEnqueueMapBuffer(queue, whole, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, NULL);
  mapped[0] = 99, clEnqueueUnmapMemObject(queue, whole, mapped, 0, NULL, NULL);
  const cl_buffer_region regions[] = {{1024, 2048}, {2048, 512}};
  cl_mem a = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, regions, NULL);
  cl_mem b = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, regions + 1, NULL);
  cl_mem none = NULL;
  ARG(kernel, 0, a), ARG(kernel, 1, b), ARG(kernel, 2, b), ARG(kernel, 3, none);
  launch(queue, kernel, 64), show(queue, whole);

  kernel = clCreateKernel(program, "structs", NULL);
  struct {
    char tag;
    double x;
    cl_float3 v;
  } p;
  memset(&p, 0x41, sizeof p);
  cl_mem out = buffer(0), hidden = buffer(CL_MEM_HOST_NO_ACCESS);
  ARG(kernel, 0, out), ARG(kernel, 1, p), clSetKernelArg(kernel, 2, 32, NULL);
  ARG(kernel, 3, hidden), launch(queue, kernel, 16);

  kernel = clCreateKernel(program, "pixels", NULL);
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D, 16, 8, 8};
  cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, numbers, NULL);
  cl_sampler sampler = clCreateSampler(context, 0, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
  out = buffer(0);
  ARG(kernel, 0, out), ARG(kernel, 1, image), ARG(kernel, 2, sampler);
  launch(queue, kernel, 16), show(queue, out);
}

static void linked_list(void) {
  struct node {
    struct node *next;
    long value;
  } *first = clSVMAlloc(context, 0, 64, 0), *second = clSVMAlloc(context, 0, 64, 0);
  const struct node nodes[] = {{second + 1, 5}, {NULL, 37}};
  /* A stale heap address in a block would look like an undeclared pointer. */
  const char zeros[64] = {0};
  clEnqueueSVMMemcpy(queue, CL_TRUE, first, zeros, sizeof zeros, 0, NULL, NULL);
  clEnqueueSVMMemcpy(queue, CL_TRUE, second, zeros, sizeof zeros, 0, NULL, NULL);
  clEnqueueSVMMemcpy(queue, CL_TRUE, first + 2, nodes, sizeof *nodes, 0, NULL, NULL);
  clEnqueueSVMMemcpy(queue, CL_TRUE, second + 1, nodes + 1, sizeof *nodes, 0, NULL, NULL);
  cl_kernel kernel = built(from("struct n { global struct n* next; long value; };\n"
                                "kernel void walk(global void* p) { global struct n* a = p;\n"
                                "  a->value += a->next->value; a->next->next = a; }"),
                           "", "walk");
  clSetKernelArgSVMPointer(kernel, 0, first + 2);
  clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof second, &second);
  launch(queue, kernel, 1), clFinish(queue);
}

static void compile_and_link(void) {
  cl_program header = from("int twice(int);");
  cl_program units[] = {from("int twice(int x) { return 2 * x; }"),
                        from("#include \"twice.h\"\nkernel void add(global int* a, int n) {\n"
                             "  a[get_global_id(0)] += twice(n); }")};
  const char *name = "twice.h";
  for (int i = 0; i < 2; ++i) clCompileProgram(units[i], 0, NULL, "", 1, &header, &name, NULL, NULL);
  cl_program program = clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, NULL);
  add_once(queue, clCreateKernel(program, "add", NULL), 2);
}

/* It builds from source only if `file` is absent, and always launches from the binary. */
static void cached(const char *file) {
  static unsigned char binary[1 << 22];
  unsigned char *start = binary;
  size_t size = 0;
  FILE *stream = fopen(file, "rb");
  if (stream) {
    size = fread(binary, 1, sizeof binary, stream);
  } else {
    cl_program program = from(add);
    built(program, "", "add");
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, NULL);
    fwrite(binary, 1, size, stream = fopen(file, "wb"));
  }
  fclose(stream);
  const unsigned char *given = binary;
  cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &given, NULL, NULL);
  add_once(queue, built(program, "", "add"), 1);
}

static void gated(void) {
  cl_kernel kernel = built(from(add), "", "add");
  cl_event gate = clCreateUserEvent(context, NULL);
  cl_mem a = buffer(0);
  int n = 3;
  clEnqueueWriteBuffer(queue, a, CL_FALSE, 0, sizeof n, &n, 1, &gate, NULL);
  ARG(kernel, 0, a), ARG(kernel, 1, n), launch(queue, kernel, COUNT), launch(queue, kernel, COUNT);
  clSetUserEventStatus(gate, CL_COMPLETE), show(queue, a);
}

static void *on_own_queue(void *n) {
  cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
  add_once(own, built(from(add), "", "add"), *(int *)n);
  return NULL;
}

/* The last launch goes astray if `wild`. */
static void many(int wild) {
  cl_kernel kernel = built(from("kernel void at(global int* a, long i) { a[i] += 1; }"), "", "at");
  cl_mem a = buffer(0);
  for (long i = 0, at; i < 500; ++i) {
    /* A busy machine may spend the time that the recorder allows itself on many more launches. */
    at = wild && i == 49 ? 1L << 40 : i;
    ARG(kernel, 0, a), ARG(kernel, 1, at), launch(queue, kernel, 1);
  }
  show(queue, a);
}

static void run(const char *source, size_t items) {
  float reals[COUNT];
  for (int i = 0; i < COUNT; ++i) reals[i] = (float)(i * 7919 % 1009) / 37 + 0.1f;
  cl_kernel kernel = built(from(source), "", "k");
  cl_mem out = buffer(0);
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof reals, reals, NULL);
  ARG(kernel, 0, out), ARG(kernel, 1, in), launch(queue, kernel, items), show(queue, out);
}

int main(int argc, char **argv) {
  cl_platform_id platform;
  if (argc < 2 || clGetPlatformIDs(1, &platform, NULL)) return 2;
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, hear, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  for (int i = 0; i < COUNT; ++i) numbers[i] = i * i;
  if (IS("add")) add_once(queue, built(from(add), "", "add"), argc > 2 ? atoi(argv[2]) : 1);
  if (IS("memory")) memory_kinds();
  if (IS("svm")) linked_list();
  if (IS("link")) compile_and_link();
  if (IS("cached")) cached(argv[2]);
  if (IS("gated")) gated();
  if (IS("many")) many(argc > 2);
  if (IS("run")) run(argv[2], argc > 3 ? (size_t)atoi(argv[3]) : COUNT);
  if (IS("threads")) {
    pthread_t threads[2];
    for (int i = 0; i < 2; ++i) pthread_create(threads + i, NULL, on_own_queue, numbers + 2 + i);
    for (int i = 0; i < 2; ++i) pthread_join(threads[i], NULL);
  }
  return 0;
}
