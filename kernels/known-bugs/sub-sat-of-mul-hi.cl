/*!
[config]
name: sub_sat of the result of mul_hi gives 0
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
# The high half of 2^31 times 2^31 is 2^30.
arg_in: 1 uint 0
arg_in: 2 uint 2147483648
arg_out: 0 buffer uint[1] 1073741824
!*/

kernel void k(global uint *out, uint p, uint q) {
  out[0] = sub_sat(mul_hi(q, q), p);
}

// Fails on: NVIDIA 580
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, PoCL 7.1, Intel 2026.22, Rusticl 22.3
// Workaround: build with -cl-opt-disable
