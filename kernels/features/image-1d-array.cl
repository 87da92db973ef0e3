/*!
[config]
kernel_name: image_1d_array
global_size: 4

[test]
arg_in: 0 image uchar4 1 0 0 0  2 0 0 0  3 0 0 0  4 0 0 0  5 0 0 0  6 0 0 0 \
  image_type 1d_array image_width 2 image_array_size 3 \
  image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_in: 1 sampler normalized_coords 0 addressing_mode CLAMP_TO_EDGE filter_mode NEAREST
arg_out: 2 buffer uint4[4] 1 2 2 3  3 4 2 3  5 6 2 3  5 6 2 3
!*/

// A layer's index is clamped, whatever the sampler says.
kernel void image_1d_array(read_only image1d_array_t in, sampler_t sampler, global uint4* out) {
  const int layer = get_global_id(0);
  out[layer] = (uint4)(read_imageui(in, sampler, (int2)(-1, layer)).x,
                       read_imageui(in, sampler, (int2)(1, layer)).x, get_image_width(in),
                       get_image_array_size(in));
}
