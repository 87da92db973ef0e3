// What every variant of the propagation shares.
//
// Lengths are in pixels. A pixel's squared distance from the centre is a whole number plus a half,
// so the sphere comes as its squared radius less a half, split into `whole` and `fraction`. The
// subtraction that cancels at the sphere's rim is then exact.

// The squared offset of row or column `i` from the centre, less a quarter.
#define SQUARED_OFFSET(i, n) (((i) - (n) / 2) * ((i) - (n) / 2 + 1))

// `material` is the attenuation and the phase lag for each pixel of half the thickness.
real2 transmission(int row, int column, int n, int whole, real fraction, real2 material) {
  const int inside = whole - SQUARED_OFFSET(row, n) - SQUARED_OFFSET(column, n);
  if (inside < 0) return (real2)(1, 0);
  const real depth = sqrt((real)inside + fraction);
  real cosine;
  const real sine = sincos(material.y * depth, &cosine);
  return exp(-material.x * depth) * (real2)(cosine, -sine);
}

// The propagator and the mollifier along one axis, for each of `frequencies`. The phase reaches
// thousands of radians, so `chirp` is in units of 2^-64 turns, and whole turns overflow away.
kernel void fresnel_factors(global real2* factors, global const int* frequencies, uint n,
                            ulong chirp, real damping) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  const int squared = frequencies[i] * frequencies[i];
  const real half_turns = (real)as_long(chirp * (ulong)squared) * 0x1p-63f;
  factors[i] = exp(-damping * (real)squared) * (real2)(cospi(half_turns), -sinpi(half_turns));
}
