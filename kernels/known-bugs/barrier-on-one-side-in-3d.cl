/*!
# All work-items read the same 0, and take the else.
[config]
name: A barrier on one side of a branch, in three dimensions
kernel_name: k
dimensions: 3
global_size: 1 2 2
local_size: 1 2 2

[test]
name: result
arg_in: 0 buffer uint[5] repeat 0
arg_out: 0 buffer uint[5] 0 1 1 1 1
!*/

kernel void k(global uint *out) {
  local uint a[8];
  uint id = get_local_id(1) + 2 * get_local_id(2);
  a[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (a[0])
    barrier(CLK_LOCAL_MEM_FENCE);
  else
    id += 1;
  out[id] = 1;
}

// Fails on: PoCL 5.0, PoCL 6.0
// Passes on: PoCL 3.1, PoCL 7.1, Intel 2026.22, Rusticl 22.3
// Workaround: POCL_WORK_GROUP_METHOD=cbs
// Signatures: d8c087c1b398
