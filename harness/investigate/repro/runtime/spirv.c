static cl_program from_spirv(const char *module, size_t size) {
  cl_int code;
  cl_program program = clCreateProgramWithIL(context, module, size, &code);
  check(code, "clCreateProgramWithIL");
  return program;
}

static inline cl_program specialised(cl_program program, cl_uint id, size_t size, const char *value) {
  check(clSetProgramSpecializationConstant(program, id, size, value),
        "clSetProgramSpecializationConstant");
  return program;
}
