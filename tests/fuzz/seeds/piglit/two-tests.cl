/*!
[config]
kernel_name: k
clc_version_min: 10
require_device_extensions: cl_khr_fp64
build_options: -DN=1
dimensions: 2
global_size: 2 1 0
local_size: 1 1 0
[test]
name: buffers
arg_out: 0 buffer float2[2] 1 nan \
  -inf 0x1p3 tolerance 2 ulp
arg_in: 1 buffer ulong[4] repeat 1 2
arg_in: 2 buffer char3[2] random
arg_in: 3 buffer int[8] NULL
[test]
arg_out: 0 buffer half[1] 1 tolerance 0.5
arg_in: 1 image uchar4 0 1 2 3 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_in: 2 sampler normalized_coords 0 addressing_mode NONE filter_mode NEAREST
arg_in: 3 int 7
!*/
kernel void k() {}
