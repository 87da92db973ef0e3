// The tuned force_field with a work-item on whole columns, LANES nodes along z at a time.

constant real lane_offsets[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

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

// An atom as a work-item's columns see it, which is the same at every height. Read from memory,
// these take neither registers nor arithmetic from the vectors.
typedef struct {
  real dy[ROWS], across[ROWS];
  real dx, z, a, b, charge;
} Seen;

#define BATCH 64

// Adds one more, since add_batch looks ahead.
INLINE void see_batch(Seen* batch, global const real4* atoms, uint count, uint i, uint j,
                      real softening) {
  for (uint a = 0; a < count; ++a) {
    const real4 atom = atoms[2 * a];
    const real4 well = atoms[2 * a + 1];
    Seen* seen = batch + a;
    seen->dx = (real)i - atom.x;
    seen->z = atom.z, seen->a = well.z, seen->b = well.w, seen->charge = atom.w;
    UNROLL for (int r = 0; r < ROWS; ++r) {
      seen->dy[r] = (real)(j + r) - atom.y;
      seen->across[r] = seen->dy[r] * seen->dy[r] + (seen->dx * seen->dx + softening);
    }
  }
  batch[count] = batch[0];
}

INLINE void invert_rows(realv* inverse, const Seen* seen, realv dz) {
  UNROLL for (int r = 0; r < ROWS; r += 2) {
    invert_two(inverse + r, dz * dz + seen->across[r], dz * dz + seen->across[r + 1]);
  }
}

// Each atom's divisions start an atom early, so that the sums need not wait for them.
INLINE void add_batch(Sums* rows, const Seen* batch, uint count, realv z, global const real2* tip) {
  realv next_dz = z - batch->z, next[ROWS];
  invert_rows(next, batch, next_dz);
#if CHARGES == 0
#pragma unroll 4
#endif
  for (const Seen* seen = batch; seen < batch + count; ++seen) {
    const realv dz = next_dz;
    realv inverse[ROWS];
    UNROLL for (int r = 0; r < ROWS; ++r) inverse[r] = next[r];
    next_dz = z - seen[1].z;
    invert_rows(next, seen + 1, next_dz);
    UNROLL for (int r = 0; r < ROWS; ++r) {
      add_atom(rows + r, seen->a, seen->b, seen->charge, seen->dx, seen->dy[r], dz,
               seen->across[r], inverse[r], tip);
    }
  }
}

kernel void force_field_tuned(global real* restrict field, global const real4* restrict atoms,
                              uint atom_count, uint4 n, real4 units, real softening,
                              global const real2* restrict tip) {
  const uint blocks = (n.y + ROWS - 1) / ROWS;
  const uint i = get_global_id(0) / blocks;
  const uint j = get_global_id(0) % blocks * ROWS;

  Seen batch[BATCH + 1];
  for (uint k = 0; k < n.z; k += LANES) {
    Sums rows[ROWS];
    clear_rows(rows);
    for (uint first = 0; first < atom_count; first += BATCH) {
      const uint count = min(atom_count - first, (uint)BATCH);
      if (k == 0 || atom_count > BATCH) see_batch(batch, atoms + 2 * first, count, i, j, softening);
      add_batch(rows, batch, count, (real)k + load_lanes(lane_offsets), tip);
    }
    const real scale = 6 * units.x;
    UNROLL for (int r = 0; r < ROWS; ++r) {
      if (j + r < n.y) {
        store_nodes(field + 4 * (size_t)((i * n.y + j + r) * n.z + k), n.z - k, scale * rows[r].x,
                    scale * rows[r].y, scale * rows[r].z, rows[r].energy);
      }
    }
  }
}
