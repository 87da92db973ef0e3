/*!
[config]
kernel_name: uneven_groups
build_options: -cl-std=CL3.0
global_size: 7
local_size: 4

[test]
arg_out: 0 buffer uint4[7] 4 4 2 3  4 4 2 2  4 4 2 1  4 4 2 0  3 4 2 6  3 4 2 5  3 4 2 4
!*/

kernel void uneven_groups(global uint4* out) {
  local uint ids[4];
  ids[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = (uint4)(get_local_size(0), get_enqueued_local_size(0), get_num_groups(0),
                                  ids[get_local_size(0) - 1 - get_local_id(0)]);
}
