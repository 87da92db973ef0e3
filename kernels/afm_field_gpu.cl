// The tuned force_field with a work-item on one node of each row.

kernel void force_field_tuned(global real4* restrict field, global const real4* restrict atoms,
                              uint atom_count, uint4 n, real4 units, real softening,
                              global const real2* restrict tip) {
  const uint blocks = (n.y + ROWS - 1) / ROWS;
  const uint id = get_global_id(0);
  const uint i = id / n.z / blocks;
  const uint j = id / n.z % blocks * ROWS;
  const uint k = id % n.z;
  if (i >= n.x) return;

  Sums rows[ROWS];
  clear_rows(rows);
  for (uint a = 0; a < atom_count; ++a) {
    const real4 atom = atoms[2 * a];
    const real4 well = atoms[2 * a + 1];
    const real dx = (real)i - atom.x;
    const real dz = (real)k - atom.z;
    const real along_x = dx * dx + softening;
    const real in_plane = dz * dz + along_x;
    real dy[ROWS], inverse[ROWS];
    UNROLL for (int r = 0; r < ROWS; ++r) dy[r] = (real)(j + r) - atom.y;
    UNROLL for (int r = 0; r < ROWS; r += 2) {
      invert_two(inverse + r, dy[r] * dy[r] + in_plane, dy[r + 1] * dy[r + 1] + in_plane);
    }
    UNROLL for (int r = 0; r < ROWS; ++r) {
      add_atom(rows + r, well.z, well.w, atom.w, dx, dy[r], dz, dy[r] * dy[r] + along_x,
               inverse[r], tip);
    }
  }
  const real scale = 6 * units.x;
  UNROLL for (int r = 0; r < ROWS; ++r) {
    if (j + r < n.y) {
      field[(size_t)(i * n.y + j + r) * n.z + k] =
          (real4)(scale * rows[r].x, scale * rows[r].y, scale * rows[r].z, rows[r].energy);
    }
  }
}
