/*!
# p % 4 is 0, so the outer loop is entered once and the inner one never. Item 0 of each group keeps
# its 1, and the others take the 3. The last four numbers belong to no item.
[config]
name: A loop that is left after its barrier makes an item too many
kernel_name: k
global_size: 16 0 0
local_size: 8 0 0

[test]
name: result
arg_in: 0 buffer uint[20] repeat 0
arg_out: 0 buffer uint[20] 1 3 3 3 3 3 3 3 1 3 3 3 3 3 3 3 0 0 0 0
arg_in: 1 uint 487780692
!*/

/*!
# Fails on Portable Computing Language 7.1: wrong.
# Passes on Oclgrind and intel. The expected values are Oclgrind's.
[config]
name: clbench 6f8afa0b36c4
kernel_name: k
dimensions: 1
global_size: 16 0 0
local_size: 8 0 0

[test]
name: result
arg_in: 0 buffer uint[16] repeat 4294967295
arg_out: 0 buffer uint[16] 1 3 3 3 3 3 3 3 1 3 3 3 3 3 3 3
arg_in: 1 uint 487780692
!*/

kernel void k(global uint *out, uint p) {
  uint a = 1, b = get_local_id(0);
  for (; ((1 - p) % 4u); 0) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (; a < (p % 4u); a++)
      a += b;
    break;
  }
  if (b)
    a = max(a, 3u);
  out[get_global_id(0)] = a;
}

// Fails on: PoCL 7.1
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, Intel 2026.22
// Workaround: POCL_WORK_GROUP_METHOD=cbs or -cl-opt-disable
