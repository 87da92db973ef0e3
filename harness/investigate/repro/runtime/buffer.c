static cl_mem sub_buffer(const struct memory *m, size_t offset, size_t size) {
  const cl_buffer_region inside = {m->guard_size + offset, size};
  cl_int code;
  cl_mem part =
      clCreateSubBuffer(m->whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &inside, &code);
  check(code, "clCreateSubBuffer");
  return part;
}

static struct memory make_buffer(const char *name, size_t size) {
  cl_uint bits = 0;
  clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
  const size_t guard = bits / 8 > 4096 ? bits / 8 : 4096;
  struct memory m = host_memory(name, size, guard);
  cl_int code;
  m.whole = clCreateBuffer(context, CL_MEM_READ_WRITE, size + 2 * guard, NULL, &code);
  check(code, "clCreateBuffer");
  m.object = sub_buffer(&m, 0, size);
  return m;
}
