/*!
[config]
kernel_name: sub_groups
build_options: -cl-std=CL3.0
global_size: 64
local_size: 32

[test]
arg_out: 0 buffer uint[64] repeat 127
!*/

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// The device chooses who shares a sub-group, so each work-item finds that out through local memory.
// It writes one bit for each function that agrees.
kernel void sub_groups(global uint* out) {
  local uint group_of[32], place_of[32], value_of[32];
  const uint id = get_local_id(0), value = 3 * get_global_id(0) + 1;
  const uint group = get_sub_group_id(), place = get_sub_group_local_id();
  group_of[id] = group;
  place_of[id] = place;
  value_of[id] = value;
  barrier(CLK_LOCAL_MEM_FENCE);

  uint size = 0, sum = 0, before = 0, most = 0, first = 0, groups = 0;
  for (uint other = 0; other < get_local_size(0); ++other) {
    groups = max(groups, group_of[other] + 1);
    if (group_of[other] != group) continue;
    size += 1;
    sum += value_of[other];
    most = max(most, value_of[other]);
    if (place_of[other] < place) before += value_of[other];
    if (place_of[other] == 0) first = value_of[other];
  }
  uint agreed = get_sub_group_size() == size && place < size && size <= get_max_sub_group_size();
  agreed |= (get_num_sub_groups() == groups) << 1;
  agreed |= (sub_group_reduce_add(value) == sum) << 2;
  agreed |= (sub_group_reduce_max(value) == most) << 3;
  agreed |= (sub_group_scan_exclusive_add(value) == before) << 4;
  agreed |= (sub_group_broadcast(value, 0) == first) << 5;
  const int any_last = sub_group_any(place + 1 == size), all_first = sub_group_all(place == 0);
  agreed |= (any_last != 0 && (all_first != 0) == (size == 1)) << 6;
  out[get_global_id(0)] = agreed;
}
