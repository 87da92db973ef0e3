#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

kernel void fill(global ELEMENT* out, ELEMENT value, ulong count) {
  const size_t i = get_global_id(0);
  if (i < count) out[i] = value;
}
