/*!
[config]
kernel_name: c11_atomics
build_options: -cl-std=CL3.0
global_size: 16
local_size: 8

[test]
arg_out: 0 buffer int4[2] 28 7 255 8  92 15 255 8
!*/

// Relaxed order within a work-group, which is all that OpenCL 3.0 promises.
#define RELAXED memory_order_relaxed, memory_scope_work_group

kernel void c11_atomics(global int4* out) {
  local atomic_int sum, most, bits, turns;
  const int id = get_local_id(0), value = get_global_id(0);
  if (id == 0) {
    atomic_init(&sum, 0);
    atomic_init(&most, -1);
    atomic_init(&bits, 0);
    atomic_init(&turns, 0);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add_explicit(&sum, value, RELAXED);
  atomic_fetch_max_explicit(&most, value, RELAXED);
  atomic_fetch_or_explicit(&bits, 1 << id, RELAXED);
  // It fails only if another has succeeded, so nobody waits for ever.
  for (int seen = 0; !atomic_compare_exchange_strong_explicit(&turns, &seen, seen + 1,
                                                              memory_order_relaxed, RELAXED);) {
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0) {
    out[get_group_id(0)] =
        (int4)(atomic_load_explicit(&sum, RELAXED), atomic_load_explicit(&most, RELAXED),
               atomic_load_explicit(&bits, RELAXED), atomic_load_explicit(&turns, RELAXED));
  }
}
