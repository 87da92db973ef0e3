/*!
[config]
kernel_name: half_arithmetic
global_size: 2

[test]
# Every result is exact, so the rounding mode does not matter.
arg_in: 0 buffer half4[2] 1 -2.5 0.25 6  3 0.5 -8 1.5
arg_out: 1 buffer half4[2] 4 9.25 3.0625 39  12 3.25 67 5.25
arg_out: 2 buffer int4[2] 1 -2 0 6  3 0 -8 1
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void half_arithmetic(global const half4* in, global half4* out, global int4* whole) {
  const half4 x = in[get_global_id(0)];
  out[get_global_id(0)] = fabs(x) * fabs(x) + (half)3;
  whole[get_global_id(0)] = convert_int4(x);
}
