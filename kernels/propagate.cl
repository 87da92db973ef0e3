// The steps around the 2-D transforms, a pixel a work-item.

#ifdef PLANAR
#define WAVE global real *wave_re, global real *wave_im
#define LOAD(i) (real2)(wave_re[i], wave_im[i])
#define STORE(i, u) wave_re[i] = u.x, wave_im[i] = u.y
#else
#define WAVE global real2* wave
#define LOAD(i) wave[i]
#define STORE(i, u) wave[i] = u
#endif

kernel void transmit(WAVE, uint n, int whole, real fraction, real2 material) {
  const uint column = get_global_id(0);
  const uint row = get_global_id(1);
  if (column >= n) return;
  const real2 u = transmission(row, column, n, whole, fraction, material);
  STORE(row * n + column, u);
}

kernel void apply_propagator(WAVE, uint n, global const real2* factors) {
  const uint column = get_global_id(0);
  const uint row = get_global_id(1);
  if (column >= n) return;
  const real2 u = times(LOAD(row * n + column), times(factors[row], factors[column]));
  STORE(row * n + column, u);
}

kernel void detect(WAVE, uint n, global real* intensity, real weight, uint accumulate) {
  const uint column = get_global_id(0);
  if (column >= n) return;
  const uint i = get_global_id(1) * n + column;
  const real2 u = LOAD(i);
  intensity[i] = (accumulate ? intensity[i] : 0) + weight * (u.x * u.x + u.y * u.y);
}
