/*!
[config]
kernel_name: image_3d_writes
dimensions: 3
global_size: 2 1 3

[test]
arg_out: 0 image uchar4 0 0 0 9  1 0 0 9  0 0 1 9  1 0 1 9  0 0 2 9  1 0 2 9 \
  image_type 3d image_width 2 image_height 1 image_depth 3 \
  image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
!*/

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

kernel void image_3d_writes(write_only image3d_t out) {
  const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imageui(out, at, convert_uint4(at) + (uint4)(0, 0, 0, 9));
}
