/*!
# The compiler crashes on the initialiser.
[config]
name: A private struct of wide vectors
kernel_name: k
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
arg_out: 0 buffer uint[1] 1
!*/

struct s {
  uint16 a[2];
  ulong8 b;
};
kernel void k(global uint *out) {
  struct s x = {{0, 0}, abs(0)};
  out[0] = 1;
}

// Fails on: Rusticl 22.3
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, PoCL 7.1, Intel 2026.22
// Workaround: none is known
// Signatures: ccb925d27ee2
