#include <CL/cl_half.h>

static inline cl_half to_half(double number) { return cl_half_from_double(number, CL_HALF_RTE); }
