static cl_kernel make_kernel(cl_program program, const char *name) {
  cl_int code;
  cl_kernel kernel = clCreateKernel(program, name, &code);
  check(code, "clCreateKernel");
  return kernel;
}

static inline void argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  check(clSetKernelArg(kernel, index, size, value), "clSetKernelArg");
}

#define SIZES(...) ((const size_t[]){__VA_ARGS__})

static void launch(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                   const size_t *global, const size_t *local) {
  check(clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL,
                               next_event()),
        "clEnqueueNDRangeKernel");
}
