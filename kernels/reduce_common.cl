// In every reduction kernel, work-group g reduces the g-th CHUNK of its input to out[g].

enum { SUM, DOT, MIN, MAX };

// Macros, so that they serve scalars and vectors alike.
#define IDENTITY(op) ((real)((op) == MIN ? INFINITY : (op) == MAX ? -INFINITY : 0.0f))
#define COMBINE(op, a, b) ((op) == MIN ? fmin(a, b) : (op) == MAX ? fmax(a, b) : (a) + (b))
#define TERM(op, x, y) ((op) == DOT ? (x) * (y) : (x))

// The work-group's size must be a power of two.
INLINE void reduce_group(int op, real mine, local real* shared, global real* out) {
  const size_t id = get_local_id(0);
  shared[id] = mine;
  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < stride) shared[id] = COMBINE(op, shared[id], shared[id + stride]);
  }
  if (id == 0) out[get_group_id(0)] = shared[0];
}

// Only a dot product reads y.
#define KERNEL(name, function, op)                                                       \
  kernel void name(global const real* x, global const real* y, ulong count,              \
                   global real* out, local real* shared) {                               \
    const ulong first = (ulong)get_group_id(0) * CHUNK;                                  \
    const uint length = min(count - first, (ulong)CHUNK);                                \
    reduce_group(op, function(op, x + first, y + first, length), shared, out);           \
  }
#define KERNELS(function)               \
  KERNEL(function##_sum, function, SUM) \
  KERNEL(function##_dot, function, DOT) \
  KERNEL(function##_min, function, MIN) \
  KERNEL(function##_max, function, MAX)
