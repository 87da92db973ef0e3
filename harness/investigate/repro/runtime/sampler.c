static cl_sampler make_sampler(cl_bool normalized, cl_addressing_mode addressing,
                               cl_filter_mode filter) {
  cl_int code;
  cl_sampler sampler = clCreateSampler(context, normalized, addressing, filter, &code);
  check(code, "clCreateSampler");
  return sampler;
}
