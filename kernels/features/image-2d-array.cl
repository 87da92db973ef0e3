/*!
[config]
kernel_name: image_2d_array
dimensions: 3
global_size: 2 2 2

[test]
arg_in: 0 image uchar4 1 0 0 9  2 0 0 9  3 0 0 9  4 0 0 9  5 0 0 9  6 0 0 9  7 0 0 9  8 0 0 9 \
  image_type 2d_array image_width 2 image_height 2 image_array_size 2 \
  image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_in: 1 sampler normalized_coords 0 addressing_mode NONE filter_mode NEAREST
arg_out: 2 image uchar4 5 0 0 9  7 0 0 9  6 0 0 9  8 0 0 9  1 0 0 9  3 0 0 9  2 0 0 9  4 0 0 9 \
  image_type 2d_array image_width 2 image_height 2 image_array_size 2 \
  image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
!*/

kernel void image_2d_array(read_only image2d_array_t in, sampler_t sampler,
                           write_only image2d_array_t out) {
  const int x = get_global_id(0), y = get_global_id(1), layer = get_global_id(2);
  write_imageui(out, (int4)(x, y, layer, 0), read_imageui(in, sampler, (int4)(y, x, 1 - layer, 0)));
}
