static struct memory make_image(const char *name, size_t size, cl_channel_order order,
                                cl_channel_type type, size_t width, size_t height) {
  struct memory m = host_memory(name, size, 0);
  const cl_image_format format = {order, type};
  const cl_image_desc shape = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  cl_int code;
  m.region[0] = width, m.region[1] = height, m.region[2] = 1;
  m.object = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &code);
  check(code, "clCreateImage");
  return m;
}
