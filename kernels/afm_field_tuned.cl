// What the two tuned forms of force_field share. In each, a work-item is on ROWS nodes along y at
// once, which share each atom's loads and its distances in x and z.
//
// The second real4 of an atom ends with A and B of E = A / s^6 - B / s^3.

#ifdef LANES
typedef realv nodes;
#else
typedef real nodes;
#endif

// The energy, and a sixth of the force.
typedef struct {
  nodes x, y, z, energy;
} Sums;

INLINE void clear_rows(Sums* rows) {
  UNROLL for (int r = 0; r < ROWS; ++r) rows[r].x = rows[r].y = rows[r].z = rows[r].energy = 0;
}

// One division serves two nodes.
INLINE void invert_two(nodes* inverse, nodes first, nodes second) {
  const nodes both = 1 / (first * second);
  inverse[0] = both * second;
  inverse[1] = both * first;
}

// `across` is the squared distance in x and y, softened, and `inverse` is 1 / (across + dz^2).
INLINE void add_atom(Sums* sums, real a, real b, real charge, real dx, real dy, nodes dz,
                     real across, nodes inverse, global const real2* tip) {
  const nodes square = inverse * inverse;
  const nodes cube = square * inverse;
  const nodes net = a * cube - b;
  // A sixth of the force over the distance.
  nodes pull = (a * cube + net) * (square * square);
  sums->energy += net * cube;
  sums->z += pull * dz;
#if CHARGES > 0
  // The tip's charges nearly cancel, so they meet each other before they meet the sums.
  nodes potential = 0, radial = 0, vertical = 0;
  UNROLL for (int c = 0; c < CHARGES; ++c) {
    const nodes height = dz + tip[c].x;
    const nodes reach = rsqrt(height * height + across);
    const nodes term = tip[c].y * reach;
    const nodes slope = term * (reach * reach);
    potential += term;
    radial += slope;
    vertical += slope * height;
  }
  const real sixth = charge / 6;
  sums->energy += charge * potential;
  pull += sixth * radial;
  sums->z += sixth * vertical;
#endif
  sums->x += pull * dx;
  sums->y += pull * dy;
}
