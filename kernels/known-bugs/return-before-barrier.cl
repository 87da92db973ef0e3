/*!
# All work-items return, so none reaches the barrier.
[config]
name: A uniform return before a barrier
kernel_name: k
global_size: 3 0 0
local_size: 3 0 0

[test]
name: result
arg_in: 0 buffer uint[3] repeat 7
arg_out: 0 buffer uint[3] repeat 0
arg_in: 1 uint 1
arg_in: 2 uint 0
!*/

kernel void k(global uint *out, uint p, uint q) {
  if (p) {
    out[get_local_id(0)] = mul_hi(q, p);
    return;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[1] = 1;
}

// Fails on: PoCL 5.0, PoCL 6.0
// Passes on: PoCL 3.1, PoCL 7.1, Intel 2026.22, Rusticl 22.3
// Workaround: POCL_WORK_GROUP_METHOD=cbs
// Signatures: 86521d3cb9a7
