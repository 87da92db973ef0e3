/*!
# Unlike C's, OpenCL's abs gives an unsigned result, so it is defined for every argument.
[config]
name: abs of the least int is one too small
kernel_name: k
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 2147483648
!*/

kernel void k(global uint *out) { out[0] = abs(INT_MIN + (out[0] > 999)); }

// Fails on: PoCL 3.1, PoCL 7.1
// Passes on: PoCL 5.0, PoCL 6.0, Intel 2026.22, Rusticl 22.3
// Workaround: -cl-opt-disable
