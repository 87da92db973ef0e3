/* A buffer is a sub-buffer of `whole`, between two guard zones that no kernel may write.
   An image has none. Memory that is given no contents starts as POISON. */
enum { GUARD = 0xfd, POISON = 0xff };

struct memory {
  const char *name;
  size_t size, guard_size, region[3];
  cl_mem whole, object;
  unsigned char *svm; /* in place of both */
  unsigned char *host, *data; /* the host's copies of `whole` and of `object` */
};

static struct memory host_memory(const char *name, size_t size, size_t guard_size) {
  struct memory m = {.name = name, .size = size, .guard_size = guard_size};
  m.host = malloc(size + 2 * guard_size);
  if (!m.host) perror(name), leave(CANNOT_RUN);
  m.data = m.host + guard_size;
  return m;
}

static inline void set_bytes(struct memory *m, const char *pattern, size_t length) {
  for (size_t i = 0; i < m->size; ++i) m->data[i] = length ? pattern[i % length] : POISON;
}

static void fill_guards(struct memory *m) {
  memset(m->host, GUARD, m->guard_size);
  memset(m->data + m->size, GUARD, m->guard_size);
}

static void check_guards(const struct memory *m) {
  for (size_t i = 0; i < m->guard_size; ++i) {
    if (m->host[i] == GUARD && m->data[m->size + i] == GUARD) continue;
    printf("%s: a write %s\n", m->name, m->host[i] != GUARD ? "before its start" : "past its end");
    wrong = 1;
    break;
  }
}

static inline void upload(struct memory *m) {
  static const size_t origin[3];
  fill_guards(m);
  if (m->whole) {
    check(clEnqueueWriteBuffer(queue, m->whole, CL_TRUE, 0, m->size + 2 * m->guard_size, m->host,
                               0, NULL, NULL), "clEnqueueWriteBuffer");
  } else {
    check(clEnqueueWriteImage(queue, m->object, CL_TRUE, origin, m->region, 0, 0, m->data, 0, NULL,
                              NULL), "clEnqueueWriteImage");
  }
}

static inline void download(struct memory *m) {
  static const size_t origin[3];
  if (m->whole) {
    check(clEnqueueReadBuffer(queue, m->whole, CL_TRUE, 0, m->size + 2 * m->guard_size, m->host, 0,
                              NULL, NULL), "clEnqueueReadBuffer");
  } else {
    check(clEnqueueReadImage(queue, m->object, CL_TRUE, origin, m->region, 0, 0, m->data, 0, NULL,
                             NULL), "clEnqueueReadImage");
  }
  check_guards(m);
}

static inline void release(struct memory *m) {
  check(clReleaseMemObject(m->object), "clReleaseMemObject");
  if (m->whole) check(clReleaseMemObject(m->whole), "clReleaseMemObject");
  free(m->host);
}
