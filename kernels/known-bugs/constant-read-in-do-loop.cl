/*!
# The loop runs once, and leaves the first constant.
[config]
name: A read of constant memory in a do loop
kernel_name: k
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
!*/

constant uint a[] = {1};
kernel void k(global uint *out) {
  uint v;
  do
    v = a[get_local_id(0)];
  while (get_local_id(0));
  out[0] = v;
}

// Fails on: Rusticl 22.3
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, PoCL 7.1, Intel 2026.22
// Workaround: none is known
