/*!
# One work-item leaves the outer loop at 2, and the other at 12.
[config]
name: Nested loops of uneven length after a barrier
kernel_name: k
dimensions: 2
global_size: 1 2 0
local_size: 1 2 0

[test]
name: result
arg_in: 0 buffer uint[16] repeat 0
arg_out: 0 buffer uint[16] 0 0 1 0 0 0 0 0 0 0 0 0 1 0 0 0
!*/

kernel void k(global uint *out) {
  uint id = get_local_id(1), n = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  do
    for (uint i = 0; i < 3; i++)
      id += id;
  while (++n < id);
  out[n] = 1;
}

// Fails on: PoCL 3.1, PoCL 5.0, PoCL 6.0, PoCL 7.1
// Passes on: Intel 2026.22, Rusticl 22.3
// Workaround: POCL_WORK_GROUP_METHOD=cbs
