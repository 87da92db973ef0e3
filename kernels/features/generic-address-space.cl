/*!
[config]
kernel_name: generic_address_space
build_options: -cl-std=CL3.0
global_size: 3
local_size: 1

[test]
arg_in: 0 buffer int[3] 10 20 30
arg_out: 0 buffer int[3] 11 20 30
arg_out: 1 buffer int4[3] 11 2 3 0  20 3 3 0  30 2 4 0
!*/

void add_one(int* anywhere) { *anywhere += 1; }

kernel void generic_address_space(global int* data, global int4* out) {
  local int shared[3];
  const size_t id = get_global_id(0);
  int own = 3;
  shared[id] = 2;
  add_one(id == 0 ? (int*)&data[id] : id == 1 ? (int*)&shared[id] : (int*)&own);
  out[id] = (int4)(data[id], shared[id], own, 0);
}
