// force_field, with a work-item on ROWS nodes along y at once: they share each atom's loads and
// its distances in x and z. With LANES, each of those is a vector of nodes along z.
//
// The second real4 of an atom ends with A and B of E = A / s^6 - B / s^3.

#ifdef LANES
typedef realv nodes;
#define DEPTH LANES
constant real lane_offsets[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#define HEIGHTS(k) ((real)(k) + load_lanes(lane_offsets))

INLINE void interleave(realv* a, realv* b) {
  realv low = 0, high = 0;
  low.even = (*a).lo, low.odd = (*b).lo;
  high.even = (*a).hi, high.odd = (*b).hi;
  *a = low, *b = high;
}

INLINE void store_nodes(global real* out, uint count, realv x, realv y, realv z, realv energy) {
  interleave(&x, &z);
  interleave(&y, &energy);
  interleave(&x, &y);
  interleave(&z, &energy);
  const realv parts[4] = {x, y, z, energy};
  if (count >= LANES) {
    UNROLL for (int i = 0; i < 4; ++i) store_lanes(parts[i], out + i * LANES);
  } else {
    real values[4 * LANES];
    UNROLL for (int i = 0; i < 4; ++i) store_lanes(parts[i], values + i * LANES);
    for (uint i = 0; i < 4 * count; ++i) out[i] = values[i];
  }
}
#else
typedef real nodes;
#define DEPTH 1
#define HEIGHTS(k) ((real)(k))

INLINE void store_nodes(global real* out, uint count, real x, real y, real z, real energy) {
  *(global real4*)out = (real4)(x, y, z, energy);
}
#endif

// `depth_items` work-items share each column of the grid.
kernel void force_field_tuned(global real* restrict field, global const real4* restrict atoms,
                              uint atom_count, uint4 n, real4 units, real softening,
                              global const real2* restrict tip, uint depth_items) {
  const uint blocks = (n.y + ROWS - 1) / ROWS;
  const uint id = get_global_id(0);
  const uint i = id / depth_items / blocks;
  const uint j = id / depth_items % blocks * ROWS;
  if (i >= n.x) return;

  for (uint k = id % depth_items * DEPTH; k < n.z; k += depth_items * DEPTH) {
    const nodes z = HEIGHTS(k);
    nodes y[ROWS], fx[ROWS], fy[ROWS], fz[ROWS], energy[ROWS];
    UNROLL for (int r = 0; r < ROWS; ++r) {
      y[r] = (real)(j + r);
      fx[r] = fy[r] = fz[r] = energy[r] = 0;
    }
    for (uint a = 0; a < atom_count; ++a) {
      const real4 atom = atoms[2 * a];
      const real4 well = atoms[2 * a + 1];
      const nodes dx = (nodes)((real)i) - atom.x;
      const nodes dz = z - atom.z;
      const nodes across = dx * dx + softening;
      const nodes in_plane = dz * dz + across;
      nodes dy[ROWS], inverse[ROWS];
      // One division serves two nodes.
      UNROLL for (int r = 0; r < ROWS; r += 2) {
        dy[r] = y[r] - atom.y;
        dy[r + 1] = y[r + 1] - atom.y;
        const nodes s0 = dy[r] * dy[r] + in_plane;
        const nodes s1 = dy[r + 1] * dy[r + 1] + in_plane;
        const nodes both = 1 / (s0 * s1);
        inverse[r] = both * s1;
        inverse[r + 1] = both * s0;
      }
      UNROLL for (int r = 0; r < ROWS; ++r) {
        const nodes square = inverse[r] * inverse[r];
        const nodes cube = square * inverse[r];
        const nodes net = well.z * cube - well.w;
        // A sixth of the force over the distance.
        nodes pull = (well.z * cube + net) * (square * square);
        energy[r] += net * cube;
        fz[r] += pull * dz;
#if CHARGES > 0
        // The tip's charges nearly cancel, so they meet each other before they meet the sums.
        nodes potential = 0, radial = 0, vertical = 0;
        UNROLL for (int c = 0; c < CHARGES; ++c) {
          const nodes height = dz + tip[c].x;
          const nodes reach = rsqrt(dy[r] * dy[r] + (height * height + across));
          const nodes term = tip[c].y * reach;
          const nodes slope = term * (reach * reach);
          potential += term;
          radial += slope;
          vertical += slope * height;
        }
        const real sixth = atom.w / 6;
        energy[r] += atom.w * potential;
        pull += sixth * radial;
        fz[r] += sixth * vertical;
#endif
        fx[r] += pull * dx;
        fy[r] += pull * dy[r];
      }
    }
    const real scale = 6 * units.x;
    UNROLL for (int r = 0; r < ROWS; ++r) {
      if (j + r < n.y) {
        store_nodes(field + 4 * (size_t)((i * n.y + j + r) * n.z + k), n.z - k, scale * fx[r],
                    scale * fy[r], scale * fz[r], energy[r]);
      }
    }
  }
}
