/*!
# The operand is an integer, though it was made as a float.
[config]
name: An atomic whose operand is the bits of a float
kernel_name: k
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1065353216
!*/

kernel void k(global uint *a) {
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&a[0], as_uint(convert_float_rte(get_local_size(0))));
}

// Fails on: Rusticl 22.3
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, PoCL 7.1, Intel 2026.22
// Workaround: none is known
// Signatures: d1a77350ba4f
