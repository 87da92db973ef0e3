/*!
# The kernel is linked without get_local_id, and its event ends in an error.
[config]
name: get_local_id in a helper, with the optimiser off
kernel_name: k
build_options: -cl-opt-disable
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
arg_out: 0 buffer uint[1] 1
!*/

uint f() { return get_local_id(0); }
kernel void k(global uint *out) { out[0] = f() + 1; }

// Fails on: PoCL 7.1
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, Intel 2026.22, Rusticl 22.3
// Workaround: build without -cl-opt-disable
