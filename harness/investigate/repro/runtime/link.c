static cl_program compile(cl_program unit, const char *options) {
  const cl_int code = clCompileProgram(unit, 1, &device, options, 0, NULL, NULL, NULL, NULL);
  if (code == CL_COMPILE_PROGRAM_FAILURE || code == CL_INVALID_COMPILER_OPTIONS)
    refused(unit, "clCompileProgram", code);
  check(code, "clCompileProgram");
  return unit;
}

static cl_program link_units(cl_program *units, cl_uint count, const char *options) {
  cl_int code;
  cl_program program = clLinkProgram(context, 1, &device, options, count, units, NULL, NULL, &code);
  if (code == CL_LINK_PROGRAM_FAILURE || code == CL_INVALID_LINKER_OPTIONS)
    refused(program, "clLinkProgram", code);
  check(code, "clLinkProgram");
  while (count) check(clReleaseProgram(units[--count]), "clReleaseProgram");
  return program;
}
