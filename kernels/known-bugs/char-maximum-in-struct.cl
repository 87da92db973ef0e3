/*!
# The compiler crashes while it selects instructions.
[config]
name: The greater of two chars, in a struct
kernel_name: k
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
arg_out: 0 buffer uint[1] 1
!*/

struct s {
  uchar a;
  char b;
};
uint inner(uint id) {
  uint v = id ? 0 : id;
  struct s x = {0};
  x.b = x.b > (char)(-1 ^ as_char((uchar)v)) ? 1 : (char)(-1 ^ as_char((uchar)v));
  return 0;
}
uint outer() {
  uint r = inner(0);
  return 1;
}
kernel void k(global uint *out) { out[0] = outer(); }

// Fails on: Rusticl 22.3
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, PoCL 7.1, Intel 2026.22
// Workaround: LP_NATIVE_VECTOR_WIDTH=128
// Signatures: f3ee6f38f9a7
