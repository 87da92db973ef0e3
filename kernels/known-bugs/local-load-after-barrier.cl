/*!
# One work-item reads a 1 from local memory, and only after the barrier overwrites it.
[config]
name: A vector that was read before a barrier is read again after it
kernel_name: k
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
arg_in: 0 buffer float[2] repeat 0
arg_out: 0 buffer float[2] repeat 1
!*/

kernel void k(global float2 *b) {
  local float c[1];
  float2 a = c[0] = 1;
  a = c[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  c[0] = 0;
  b[0] = a;
}

// Fails on: PoCL 7.1
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, Intel 2026.22
// Workaround: POCL_PREGION_VALUE_REMAT=0 or POCL_WORK_GROUP_METHOD=cbs
