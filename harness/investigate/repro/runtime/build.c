static void refused(cl_program program, const char *call, cl_int code) {
  size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *text = calloc(size + 1, 1);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
  printf("%s gave error %d:\n%s\n", call, code, text);
  leave(BUILD_ERROR);
}

static inline cl_program build(cl_program program, const char *options, int must_fail) {
  const cl_int code = clBuildProgram(program, 1, &device, options, NULL, NULL);
  if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS) {
    check(code, "clBuildProgram");
    if (must_fail) puts("an invalid program was built"), leave(WRONG);
  } else if (!must_fail) {
    refused(program, "clBuildProgram", code);
  }
  return program;
}
