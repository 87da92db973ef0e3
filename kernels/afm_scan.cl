// Lowers the tip over the force field and lets the probe settle at each height, a column of the
// scan a work-item. Lengths are in angstroms from the grid's origin; every .w is 0 unless named.

real inner(real4 a, real4 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// The two nodes on either side of `cell` on a periodic axis.
uint2 neighbours(real cell, uint n) {
  const int remainder = (int)fmin(fmax(cell, (real)-1e9f), (real)1e9f) % (int)n;
  const uint below = remainder < 0 ? remainder + n : remainder;
  return (uint2)(below, below + 1 == n ? 0 : below + 1);
}

real4 between(real4 a, real4 b, real weight) { return a + (b - a) * weight; }

// Images would interpolate too, but many GPUs give their weights only eight bits.
real4 interpolated(global const real4* field, uint4 n, real4 position) {
  const real4 cell = floor(position);
  const real4 t = position - cell;
  const uint2 x = neighbours(cell.x, n.x) * n.y * n.z;
  const uint2 y = neighbours(cell.y, n.y) * n.z;
  const uint2 z = neighbours(cell.z, n.z);
#define EDGE(start) between(field[start + z.s0], field[start + z.s1], t.z)
#define FACE(start) between(EDGE(start + y.s0), EDGE(start + y.s1), t.y)
  return (real4)(between(FACE(x.s0), FACE(x.s1), t.x).xyz, 0);
}

// `springs` holds the tip's length, its radial and lateral stiffness, and the grid's nodes to the
// angstrom. `probe` gets where the last force was taken, and in .w what was left of that force.
kernel void relax(global real* fz, global real4* probe, global const real4* field, uint4 n,
                  uint4 points, real4 first, real4 step, real4 springs) {
  const uint column = get_global_id(0);
  if (column >= points.x * points.y) return;
  const real tenth = (real)1 / 10;
  const real max_dt = 0.5f, min_dt = tenth / 2, tiny = (real)1 / 100000000;

  real dt = max_dt;
  real mixing = tenth;
  real4 r = 0;
  for (uint height = 0; height < points.z; ++height) {
    const real4 apex = first + step * (real4)(column / points.y, column % points.y, -(real)height, 0);
    r = height == 0 ? apex - (real4)(0, 0, springs.x, 0) : r - (real4)(0, 0, step.z, 0);

    // The FIRE minimiser, with unit mass.
    real4 v = 0, sample = 0, at = 0;
    real residual = 0;
    for (int iteration = 0; iteration < 128; ++iteration) {
      at = r;
      sample = interpolated(field, n, r * springs.w);
      const real4 arm = r - apex;
      const real reach = sqrt(inner(arm, arm));
      const real4 f = sample - arm * (springs.y * (reach - springs.x) / reach) -
                      (real4)(springs.z * arm.xy, 0, 0);
      residual = inner(f, f);
      if (inner(v, f) < 0) {
        v = 0;
        dt = fmax(min_dt, dt / 2);
        mixing = tenth;
      } else {
        v = (1 - mixing) * v + f * (mixing * sqrt(inner(v, v) / (residual + tiny)));
        dt = fmin(max_dt, dt * (1 + tenth));
        mixing *= 1 - tenth * tenth;
      }
      v += dt * f;
      r += dt * v;
      if (residual < tiny) break;
    }
    fz[column * points.z + height] = sample.z;
    probe[column * points.z + height] = (real4)(at.xyz, sqrt(residual));
  }
}

// `weights` turn the falls of Fz over one oscillation into hertz.
kernel void frequency_shift(global real* df, global const real* fz, uint4 points,
                            global const real* weights, uint count) {
  const uint heights = points.z - count;
  const uint i = get_global_id(0);
  if (i >= points.x * points.y * heights) return;
  fz += i / heights * points.z + i % heights;
  real sum = 0;
  for (uint j = 0; j < count; ++j) sum += weights[j] * (fz[j] - fz[j + 1]);
  df[i] = sum;
}
