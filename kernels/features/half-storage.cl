/*!
[config]
kernel_name: half_storage
global_size: 2

[test]
# 1, -2.5, 65504 and 2^-14; then 1 + 2^-11 and 1 + 3 * 2^-11, which lie between two halves.
arg_in: 0 buffer ushort[4] 0x3c00 0xc100 0x7bff 0x0400
arg_in: 1 buffer float[2] 1.00048828125 1.00146484375
arg_out: 2 buffer float2[2] 1 -2.5 65504 0.00006103515625
arg_out: 3 buffer ushort[6] 0x3c00 0x3c00 0x3c01  0x3c02 0x3c01 0x3c02
!*/

kernel void half_storage(global const half* halves, global const float* floats,
                         global float2* loaded, global half* stored) {
  const size_t id = get_global_id(0);
  loaded[id] = vload_half2(id, halves);
  vstore_half_rte(floats[id], 3 * id, stored);
  vstore_half_rtz(floats[id], 3 * id + 1, stored);
  vstore_half_rtp(floats[id], 3 * id + 2, stored);
}
