/*!
[config]
kernel_name: image_3d_linear
global_size: 2

[test]
arg_in: 0 image float4 0 0 0 0  1 0 0 0  2 0 0 0  3 0 0 0  4 0 0 0  5 0 0 0  6 0 0 0  7 0 0 0 \
  image_type 3d image_width 2 image_height 2 image_depth 2 \
  image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 sampler normalized_coords 0 addressing_mode CLAMP_TO_EDGE filter_mode LINEAR
# The specification leaves a filter's precision open. These weights are exact in 8 bits, and a
# quarter is half of what a wrong neighbour or no filtering would change.
arg_out: 2 buffer float[2] 3.5 4.5 tolerance 0.25
!*/

kernel void image_3d_linear(read_only image3d_t in, sampler_t sampler, global float* out) {
  const int id = get_global_id(0);
  out[id] = read_imagef(in, sampler, (float4)(1, 1, 1 + 0.25f * id, 0)).x;
}
