// Neighbours read neighbouring vectors, several at a time to keep the memory busy.
INLINE real reduce_gpu(int op, global const real* x, global const real* y, uint length) {
  global const real4* x4 = (global const real4*)x;
  global const real4* y4 = (global const real4*)y;
  const uint id = get_local_id(0), items = get_local_size(0), vectors = length / 4;
  real4 lanes = IDENTITY(op);
  uint i = id;
  for (; i + 3 * items < vectors; i += 4 * items) {
    real4 terms[4];
    UNROLL for (uint t = 0; t < 4; ++t) terms[t] = TERM(op, x4[i + t * items], y4[i + t * items]);
    UNROLL for (uint t = 0; t < 4; ++t) lanes = COMBINE(op, lanes, terms[t]);
  }
  for (; i < vectors; i += items) lanes = COMBINE(op, lanes, TERM(op, x4[i], y4[i]));

  const real2 halves = COMBINE(op, lanes.lo, lanes.hi);
  real result = COMBINE(op, halves.x, halves.y);
  for (i = 4 * vectors + id; i < length; i += items) {
    result = COMBINE(op, result, TERM(op, x[i], y[i]));
  }
  return result;
}

KERNELS(reduce_gpu)
