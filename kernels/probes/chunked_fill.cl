// OpenCL 1.2, section 6.1.1: ulong and, where it is advertised, double are ordinary types.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void chunked_fill(ulong count, global double* out, double value) {
  const ulong chunk = (count + get_global_size(0) - 1) / get_global_size(0);
  const ulong first = chunk * get_global_id(0);
  const ulong end = min(count, first + chunk);
  for (ulong i = first; i < end; ++i) out[i] = value;
}
