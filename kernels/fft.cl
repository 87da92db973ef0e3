// A transform along one axis of an array, as one launch for each factor of the axis's length.

real2 times(real2 a, real2 b) { return (real2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// `roots` holds exp(-2 pi i k / n). `direction` is 1 forward, and -1 for the unscaled inverse.
real2 root_of_unity(global const real2* roots, uint k, real direction) {
  return (real2)(roots[k].x, direction * roots[k].y);
}

// Stockham's step: joins `radix` transforms of length `done` into one, a butterfly a work-item.
// The axis has `n` elements, `stride` apart.
kernel void fft_pass(global const real2* in, global real2* out, global const real2* roots,
                     uint butterflies, uint n, uint stride, uint radix, uint done, real direction) {
  const uint id = get_global_id(0);
  if (id >= butterflies) return;
  const uint per_line = n / radix;
  const uint j = id / stride % per_line;
  const uint start = id / stride / per_line * n * stride + id % stride;
  const uint k = j % done;
  const uint turn = k * (per_line / done);
  const uint in_step = per_line * stride;
  const uint out_step = done * stride;
  in += start + j * stride;
  out += start + ((j - k) * radix + k) * stride;

  if (radix == 4) {
    const real2 a = in[0];
    const real2 b = times(in[in_step], root_of_unity(roots, turn, direction));
    const real2 c = times(in[2 * in_step], root_of_unity(roots, 2 * turn, direction));
    const real2 d = times(in[3 * in_step], root_of_unity(roots, 3 * turn, direction));
    const real2 turned = direction * (real2)(b.y - d.y, d.x - b.x);
    out[0] = (a + c) + (b + d);
    out[out_step] = (a - c) + turned;
    out[2 * out_step] = (a + c) - (b + d);
    out[3 * out_step] = (a - c) - turned;
    return;
  }
  for (uint q = 0; q < radix; ++q) {
    real2 sum = in[0];
    uint root = 0;
    for (uint t = 1; t < radix; ++t) {
      root += turn + q * per_line;
      if (root >= n) root -= n;
      sum += times(in[t * in_step], root_of_unity(roots, root, direction));
    }
    out[q * out_step] = sum;
  }
}
