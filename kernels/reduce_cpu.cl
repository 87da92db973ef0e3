// One work-item a chunk. It reads STREAMS distant places at once, because a core's prefetchers
// keep only a few lines in flight for each page.
INLINE real reduce_cpu(int op, global const real* x, global const real* y, uint length) {
  const uint run = length / (STREAMS * LANES) * LANES;
  realv streams[STREAMS];
  UNROLL for (int s = 0; s < STREAMS; ++s) streams[s] = IDENTITY(op);
  for (size_t i = 0; i < run; i += LANES) {
    UNROLL for (size_t s = 0; s < STREAMS; ++s) {
      const size_t at = s * run + i;
      streams[s] = COMBINE(op, streams[s], TERM(op, aligned_lanes(x + at), aligned_lanes(y + at)));
    }
  }
  UNROLL for (int s = 1; s < STREAMS; ++s) streams[0] = COMBINE(op, streams[0], streams[s]);

  real lanes[LANES];
  store_lanes(streams[0], lanes);
  real result = IDENTITY(op);
  for (uint i = STREAMS * run; i < length; ++i) result = COMBINE(op, result, TERM(op, x[i], y[i]));
  for (int lane = 0; lane < LANES; ++lane) result = COMBINE(op, result, lanes[lane]);
  return result;
}

KERNELS(reduce_cpu)
