/*!
[config]
kernel_name: c11_atomics_device_scope
build_options: -cl-std=CL3.0
global_size: 1000

[test]
arg_in: 0 buffer int[3] 0 5000 0
arg_out: 0 buffer int[3] 499500 0 1
!*/

kernel void c11_atomics_device_scope(global atomic_int* words) {
  const int id = get_global_id(0);
  const int before = atomic_fetch_add(&words[0], id);
  atomic_fetch_min(&words[1], id);
  if (id == 0) atomic_store(&words[2], before >= 0);
}
