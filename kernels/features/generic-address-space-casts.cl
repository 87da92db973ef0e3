/*!
[config]
kernel_name: generic_casts
build_options: -cl-std=CL3.0

[test]
arg_in: 0 buffer int[1] 7
arg_out: 1 buffer int[3] 7 8 9
!*/

// Only casts to the right space: what the others give depends on how far the device can tell.
kernel void generic_casts(global int* data, global int* out) {
  local int shared;
  int own = 9;
  shared = 8;
  int* pointers[3] = {data, &shared, &own};
  global int* in_global = to_global(pointers[0]);
  local int* in_local = to_local(pointers[1]);
  private int* in_private = to_private(pointers[2]);
  out[0] = in_global ? *in_global : 0;
  out[1] = in_local ? *in_local : 0;
  out[2] = in_private ? *in_private : 0;
}
