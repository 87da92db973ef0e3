/*!
[config]
kernel_name: image_3d
global_size: 4

[test]
arg_in: 0 image float4 1 0 0 0  2 0 0 0  3 0 0 0  4 0 0 0  5 0 0 0  6 0 0 0 \
  7 0 0 0  8 0 0 0  9 0 0 0  10 0 0 0  11 0 0 0  12 0 0 0 \
  image_type 3d image_width 2 image_height 2 image_depth 3 \
  image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 sampler normalized_coords 0 addressing_mode CLAMP_TO_EDGE filter_mode NEAREST
arg_in: 2 sampler normalized_coords 1 addressing_mode REPEAT filter_mode NEAREST
arg_out: 3 buffer float4[4] 2 3 2 3  6 7 6 3  10 11 10 3  10 11 2 3
!*/

// The normalised coordinates are texels' centres, so no rounding moves them to a neighbour.
kernel void image_3d(read_only image3d_t in, sampler_t clamped, sampler_t repeated,
                     global float4* out) {
  const int z = get_global_id(0);
  out[z] = (float4)(read_imagef(in, clamped, (int4)(5, -1, z, 0)).x,
                    read_imagef(in, clamped, (int4)(0, 1, z, 0)).x,
                    read_imagef(in, repeated, (float4)(1.75f, 0.25f, (z + 0.5f) / 3, 0)).x,
                    get_image_depth(in));
}
