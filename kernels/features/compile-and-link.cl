/*!
[config]
kernel_name: compile_and_link
global_size: 4

[test]
arg_out: 0 buffer int[4] 5 8 11 14
!*/

// It is compiled twice, once with LIBRARY defined, and the two are linked.
int scaled(int x);

#ifdef LIBRARY
int scaled(int x) { return 3 * x; }
#else
kernel void compile_and_link(global int* out) {
  out[get_global_id(0)] = scaled(get_global_id(0)) + 5;
}
#endif
