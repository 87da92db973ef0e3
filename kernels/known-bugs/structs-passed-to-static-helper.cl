/*!
# The compiler crashes in its alias analysis.
[config]
name: Two calls of a static helper with a pointer into a struct
kernel_name: k
global_size: 1 0 0
local_size: 1 0 0

[test]
name: result
arg_out: 0 buffer uint[1] 1
!*/

struct outer {
  uint a[5], b, c;
};
struct inner {
  uint a[3], b;
};
static uint f(uint *p, local uint *c) {
  struct inner s = {{0, 1, *p}, convert_uint_rte(convert_float(get_local_id(0)) * 0)};
  *p += c[1] + 3 * *p + 5 * convert_uint_rtz(convert_float(1) * 0) + 1;
  if (s.b % 2)
    return 0;
  return *p + 1 + 9 * s.a[2] + 2 * s.b;
}
kernel void k(global uint *out) {
  local uint c[8];
  c[1] = c[get_local_id(0)] = 1;
  struct outer s = {{3, 1, 0, 2, 1}, 0, 2};
  s.a[0] = f(&s.c, c);
  f(&s.c, c);
  out[0] = 1;
}

// Fails on: PoCL 3.1
// Passes on: PoCL 5.0, PoCL 6.0, PoCL 7.1, Intel 2026.22, Rusticl 22.3
// Workaround: -cl-opt-disable
// Signatures: 2044e9d8cf90
