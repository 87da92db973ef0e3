/*!
[config]
kernel_name: tiny


[test]
arg_out: 0 buffer uint[1] 42
!*/

kernel void tiny(global uint* out) { *out = 42; }
