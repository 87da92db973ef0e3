/*!
[config]
kernel_name: printf_scalars
# clbench: prints -7 42 2a text 1.500 x 100%

[test]
arg_in: 0 buffer int[2] -7 42
!*/

kernel void printf_scalars(global const int* in) {
  printf("%d %u %x %s %.3f %c 100%%\n", in[0], in[1], in[1], "text", in[1] / 28.0f, 'x');
}
