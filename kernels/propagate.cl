// The steps around the 2-D transforms, a pixel a work-item.

kernel void transmit(global real2* wave, uint n, int whole, real fraction, real2 material) {
  const uint column = get_global_id(0);
  const uint row = get_global_id(1);
  if (column < n) wave[row * n + column] = transmission(row, column, n, whole, fraction, material);
}

kernel void apply_propagator(global real2* spectrum, global const real2* factors, uint n) {
  const uint column = get_global_id(0);
  const uint row = get_global_id(1);
  if (column >= n) return;
  const uint i = row * n + column;
  spectrum[i] = times(spectrum[i], times(factors[row], factors[column]));
}

kernel void detect(global const real2* wave, global real* intensity, uint n, real weight,
                   uint accumulate) {
  const uint column = get_global_id(0);
  if (column >= n) return;
  const uint i = get_global_id(1) * n + column;
  const real2 u = wave[i];
  intensity[i] = (accumulate ? intensity[i] : 0) + weight * (u.x * u.x + u.y * u.y);
}
