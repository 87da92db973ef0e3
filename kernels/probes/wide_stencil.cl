// OpenCL 1.2, section 6.12.8: after a barrier, a group sees all that it wrote to local memory.

// The stencil is wider than the group, so each work-item loads several values of the window.
kernel void wide_stencil(global const int* in, global int* out, int count, int radius,
                         local int* window) {
  const int group = get_local_size(0), me = get_local_id(0);
  const int first = get_group_id(0) * group - radius;
  for (int i = me; i < group + 2 * radius; i += group) {
    window[i] = in[clamp(first + i, 0, count - 1)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_global_id(0) >= count) return;
  int sum = 0;
  for (int tap = 0; tap <= 2 * radius; ++tap) sum += (tap + 1) * window[me + tap];
  out[get_global_id(0)] = sum;
}
