/*!
# The sum is one more than a uint can hold.
[config]
name: mad_sat of a uint16 does not saturate
kernel_name: k
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 4294967295
!*/

kernel void k(global uint *out) {
  out[0] = mad_sat((uint16)1, (uint16)1, (uint16)4294967295).s7;
}

// Fails on: Intel 2026.22
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, PoCL 7.1, Rusticl 22.3
// Workaround: none is known
