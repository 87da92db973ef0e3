// The propagator is a product of one factor for each axis, so the 2-D filter is a filter of each
// column and then of each row. A work-group takes one line, which crosses global memory once.

#ifdef LOCAL_LINE
#define DECLARE_LINE(buffer) local real2 line[SLOT(N)]
#else
#define DECLARE_LINE(buffer) global real2* line = buffer + get_group_id(0) * N
#endif

// Between the kernels the wave lies in square tiles, so that rows and columns both use whole
// sectors of memory.
#define TILE (N % 4 == 0 ? 4 : 2)
#define BETWEEN(row, column) \
  (column / TILE * TILE * N + row / TILE * TILE * TILE + column % TILE * TILE + row % TILE)

kernel void transmit_and_filter(global real2* restrict wave, global real2* scratch,
                                global const real2* restrict twiddles,
                                global const real2* restrict factors, int whole, real fraction,
                                real2 material) {
  DECLARE_LINE(scratch);
  const uint column = get_group_id(0);
  FOR_SHARE(row, N) line[SLOT(row)] = transmission(row, column, N, whole, fraction, material);
  filter_line(line, twiddles, factors);
  FOR_SHARE(row, N) wave[BETWEEN(row, column)] = line[SLOT(row)] * (real2)(1, -1);
}

kernel void filter_and_detect(global const real2* restrict wave, global real2* scratch,
                              global const real2* restrict twiddles,
                              global const real2* restrict factors,
                              global real* restrict intensity, real weight, uint accumulate) {
  DECLARE_LINE(scratch);
  const uint row = get_group_id(0);
  FOR_SHARE(column, N) line[SLOT(column)] = wave[BETWEEN(row, column)];
  filter_line(line, twiddles, factors);
  intensity += row * N;
  FOR_SHARE(column, N) {
    const real2 u = line[SLOT(column)];
    intensity[column] = (accumulate ? intensity[column] : 0) + weight * (u.x * u.x + u.y * u.y);
  }
}
