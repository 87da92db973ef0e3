static struct memory make_buffer(const char *name, size_t size) {
  struct memory m = host_memory(name, size, GUARD_SIZE);
  const cl_buffer_region inside = {GUARD_SIZE, size};
  cl_int code;
  m.whole = clCreateBuffer(context, CL_MEM_READ_WRITE, size + 2 * GUARD_SIZE, NULL, &code);
  check(code, "clCreateBuffer");
  m.object =
      clCreateSubBuffer(m.whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &inside, &code);
  check(code, "clCreateSubBuffer");
  return m;
}
