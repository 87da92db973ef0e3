/*!
[config]
kernel_name: work_group_functions
build_options: -cl-std=CL3.0
global_size: 6
local_size: 3

[test]
arg_in: 0 buffer int[6] 5 -2 7 1 4 -9
arg_out: 1 buffer int8[6] \
  10 -2 7 5 0 -2 1 0   10 -2 7 3 5 -2 1 0   10 -2 7 10 3 -2 1 0 \
  -4 -9 4 1 0 4 0 0    -4 -9 4 5 1 4 0 0    -4 -9 4 -4 5 4 0 0
!*/

kernel void work_group_functions(global const int* in, global int8* out) {
  const int x = in[get_global_id(0)];
  int8 found;
  found.s0 = work_group_reduce_add(x);
  found.s1 = work_group_reduce_min(x);
  found.s2 = work_group_reduce_max(x);
  found.s3 = work_group_scan_inclusive_add(x);
  found.s4 = work_group_scan_exclusive_add(x);
  found.s5 = work_group_broadcast(x, 1);
  found.s6 = work_group_any(x == 7) != 0;
  found.s7 = work_group_all(x > 0) != 0;
  out[get_global_id(0)] = found;
}
