/*!
[config]
name: printf loses the text before a vector's conversion
kernel_name: k
# The call and its output are the example in the specification's section on printf.
# clbench: prints f4 = 1.00,2.00,3.00,4.00

[test]
name: result
arg_in: 0 buffer float4[1] 1 2 3 4
!*/

kernel void k(global const float4 *f) { printf("f4 = %2.2v4hlf\n", *f); }

// Fails on: NVIDIA 580
// Passes on: PoCL 3.1, PoCL 5.0, PoCL 6.0, PoCL 7.1, Intel 2026.22, Rusticl 22.3
// Workaround: print the text in a call of its own, and start the vector's format with its conversion
