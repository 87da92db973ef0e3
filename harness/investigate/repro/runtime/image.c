/* The last size of an array of images is its number of layers. */
static struct memory make_image(const char *name, size_t size, cl_mem_object_type kind,
                                cl_channel_order order, cl_channel_type type, size_t width,
                                size_t height, size_t depth) {
  struct memory m = host_memory(name, size, 0);
  const cl_image_format format = {order, type};
  cl_image_desc shape = {.image_type = kind, .image_width = width};
  cl_int code;
  if (kind < CL_MEM_OBJECT_IMAGE1D) shape.image_height = height;
  if (kind == CL_MEM_OBJECT_IMAGE3D) shape.image_depth = depth;
  if (kind == CL_MEM_OBJECT_IMAGE2D_ARRAY) shape.image_array_size = depth;
  if (kind == CL_MEM_OBJECT_IMAGE1D_ARRAY) shape.image_array_size = height;
  if (kind == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    shape.buffer = m.whole = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &code);
    check(code, "clCreateBuffer");
  }
  m.region[0] = width, m.region[1] = height, m.region[2] = depth;
  m.object = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &code);
  check(code, "clCreateImage");
  return m;
}
