/* Pointers in the data were recorded at other addresses, and are moved to and from this run's. */
static struct {
  cl_ulong address[2]; /* then, and now */
  size_t size;
} blocks[1024];
static void *whole_blocks[1024];
static size_t block_count;

static void move_pointers(unsigned char *data, size_t size, int to) {
  for (size_t at = 0; at + 8 <= size; at += 8) {
    cl_ulong word, nearest = -1;
    memcpy(&word, data + at, 8);
    for (size_t i = 0; i < block_count; ++i) {
      const cl_ulong offset = word - blocks[i].address[!to], moved = blocks[i].address[to] + offset;
      if (!blocks[i].address[0] || offset > blocks[i].size || offset >= nearest) continue;
      nearest = offset, memcpy(data + at, &moved, 8);
    }
  }
}

static struct memory make_svm(const char *name, size_t size, cl_ulong recorded_address) {
  struct memory m = host_memory(name, size, 4096);
  whole_blocks[block_count] = m.svm = clSVMAlloc(context, CL_MEM_READ_WRITE, size + 2 * 4096, 0);
  check(m.svm ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
  blocks[block_count].address[0] = recorded_address;
  blocks[block_count].address[1] = (size_t)(m.svm + m.guard_size);
  blocks[block_count++].size = size;
  return m;
}

static void copy_svm(void *to, const void *from, const struct memory *m) {
  check(clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, m->size + 2 * m->guard_size, 0, NULL, NULL),
        "clEnqueueSVMMemcpy");
}

static void upload_svm(struct memory *m) {
  fill_guards(m), move_pointers(m->data, m->size, 1), copy_svm(m->svm, m->host, m);
}

static void download_svm(struct memory *m) {
  copy_svm(m->host, m->svm, m), move_pointers(m->data, m->size, 0), check_guards(m);
}

static void release_svm(struct memory *m) { clSVMFree(context, m->svm), free(m->host); }

static inline void svm_argument(cl_kernel kernel, cl_uint index, struct memory *m, size_t offset) {
  check(clSetKernelArgSVMPointer(kernel, index, m->svm + m->guard_size + offset),
        "clSetKernelArgSVMPointer");
}

static inline void moved_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  unsigned char *copy = memcpy(malloc(size), value, size);
  move_pointers(copy, size, 1), argument(kernel, index, size, copy), free(copy);
}

static void allow_all_svm(cl_kernel kernel) {
  if (!blocks[0].address[0]) return;
  check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, block_count * sizeof(void *),
                            whole_blocks), "clSetKernelExecInfo");
}
