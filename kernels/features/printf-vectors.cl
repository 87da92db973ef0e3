/*!
[config]
kernel_name: printf_vectors
# clbench: prints int 1,-2,3,4
# clbench: prints float 0.50,-1.00,1.50
# clbench: prints uchar 0x1,0xfe
# clbench: prints short 1,-2,3,4,1,-2,3,4

[test]
arg_in: 0 buffer int4[1] 1 -2 3 4
!*/

kernel void printf_vectors(global const int4* in) {
  const int4 v = *in;
  printf("int %v4hld\n", v);
  printf("float %.2v3hlf\n", convert_float3(v.xyz) * 0.5f);
  printf("uchar %#v2hhx\n", convert_uchar2(v.xy));
  printf("short %v8hd\n", convert_short8((int8)(v, v)));
}
