/*!
[config]
kernel_name: scale
global_size: 4 0 0
local_size: 2 0 0
build_options: -DBIAS=1
# clbench: timed

[test]
name: listed
arg_out: 0 buffer float[4] 3 5 7 9 tolerance 2 ulp
arg_in: 1 buffer float[4] 1 2 3 4
arg_in: 2 float 2
arg_in: 3 buffer long[2] NULL

[test]
name: unchecked
kernel_name: spread
global_offset: 1 0 0
arg_in: 0 buffer ulong[8] RANDOM
arg_in: 1 buffer int3[2] repeat 1 2
arg_out: 2 buffer int[4] repeat -1
!*/
#include "factor.h"

// A comment is part of the fingerprint.
kernel void scale(global float* out, global float* in, float by, local long* unused) {
  out[get_global_id(0)] = in[get_global_id(0)] * by * FACTOR + BIAS;
}

kernel void spread(global ulong* noise, global int3* padded, global int* out) {
  out[get_global_id(0) - 1] = -1;
}
