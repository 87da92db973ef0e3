static cl_program build(const char *source, const char *options, int must_fail) {
  cl_int code;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
  check(code, "clCreateProgramWithSource");
  code = clBuildProgram(program, 1, &device, options, NULL, NULL);
  if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS) {
    check(code, "clBuildProgram");
    if (must_fail) puts("an invalid program was built"), leave(WRONG);
  } else if (!must_fail) {
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = calloc(size + 1, 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    printf("clBuildProgram gave error %d:\n%s\n", code, text);
    leave(BUILD_ERROR);
  }
  return program;
}
