/*!
# The outer loop runs once for one work-item and twice for the other. There is no barrier.
[config]
name: A loop of fixed length inside one that differs between work-items
kernel_name: k
dimensions: 2
global_size: 1 2 0
local_size: 1 2 0

[test]
name: result
arg_in: 0 buffer uint[2] repeat 0
arg_out: 0 buffer uint[2] 8 64
!*/

struct s {
  uint a;
  ushort b;
};
void twice(ushort *p) { *p += *p; }
kernel void k(global uint *out) {
  struct s x = {0, 1};
  uint i = 0;
  do
    for (uint j = 0; j < 3; j++)
      twice(&x.b);
  while (++i < 2 * get_local_id(1));
  out[get_local_id(1)] = x.b;
}

// Fails on: PoCL 7.1
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, Intel 2026.22, Rusticl 22.3
// Workaround: none is known
