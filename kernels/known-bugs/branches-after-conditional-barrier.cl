/*!
# In one group, a equals id, so the assignment never runs and each item stores its own id.
[config]
name: Nested conditions after a conditional barrier
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: result
arg_in: 0 buffer uint[4] repeat 0
arg_out: 0 buffer uint[4] 0 1 0 0
arg_in: 1 uint 1
!*/

kernel void k(global uint *out, uint p) {
  uint id = get_local_id(0), a = get_global_id(0);
  if (p) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (a)
      if (a - id)
        a = mul_hi(id, a);
  }
  out[get_global_id(0)] = a;
}

// Fails on: PoCL 7.1
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, Intel 2026.22
// Workaround: POCL_WORK_GROUP_METHOD=cbs or -cl-opt-disable
