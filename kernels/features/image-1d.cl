/*!
[config]
kernel_name: image_1d
global_size: 4

[test]
arg_in: 0 image float4 1 2 3 4  5 6 7 8 image_type 1d image_width 2 \
  image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 sampler normalized_coords 0 addressing_mode CLAMP filter_mode NEAREST
arg_out: 2 image float4 0 0 0 0  1 2 3 4  5 6 7 8  0 0 0 0 image_type 1d image_width 4 \
  image_channel_order RGBA image_channel_data_type FLOAT
!*/

kernel void image_1d(read_only image1d_t in, sampler_t sampler, write_only image1d_t out) {
  const int x = get_global_id(0);
  write_imagef(out, x, read_imagef(in, sampler, x - 1));
}
