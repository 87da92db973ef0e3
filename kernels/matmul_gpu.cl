// A team of GROUP_X x GROUP_Y items makes one tile of c, and each item ROWS x COLUMNS of it, in
// blocks of 4 x 4. While one slice of a and b, DEPTH deep, is multiplied out of local memory, the
// next is on its way through registers. Where tiles are too few to keep the device busy, a
// work-group has several TEAMS, which share each slice's depth. ALIGNED says that every row starts
// on a real4.

#define TEAM (GROUP_X * GROUP_Y)
#define ITEMS (TEAMS * TEAM)
#define TILE_M (GROUP_Y * ROWS)
#define TILE_N (GROUP_X * COLUMNS)
#define A_LOADS (TILE_M * DEPTH / 4 / ITEMS)
#define B_LOADS (TILE_N * DEPTH / 4 / ITEMS)
// a's slice is stored transposed; the padding spreads those stores over the memory's banks.
#define A_PITCH (TILE_M + 4)
// Items that run in step form a patch this wide, which reads less local memory than a line would.
#define PATCH (GROUP_X < 8 ? GROUP_X : 8)

// Four values of a row of `length`, with zeros past its end.
INLINE real4 load_four(global const real* row, uint at, uint length) {
  real4 four = 0;
#if ALIGNED
  if (at < length) four = *(global const real4*)(row + at);
#else
  if (at < length) four.x = row[at];
  if (at + 1 < length) four.y = row[at + 1];
  if (at + 2 < length) four.z = row[at + 2];
  if (at + 3 < length) four.w = row[at + 3];
#endif
  return four;
}

INLINE void store_four(real4 four, global real* row, uint at, uint length) {
#if ALIGNED
  if (at < length) *(global real4*)(row + at) = four;
#else
  if (at < length) row[at] = four.x;
  if (at + 1 < length) row[at + 1] = four.y;
  if (at + 2 < length) row[at + 2] = four.z;
  if (at + 3 < length) row[at + 3] = four.w;
#endif
}

// This item's share of the slice that starts at `first`.
INLINE void fetch(global const real* a, global const real* b, uint m, uint n, uint k, uint first,
                  real4* a_share, real4* b_share) {
  const uint top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;
  UNROLL for (uint s = 0; s < A_LOADS; ++s) {
    const uint at = s * ITEMS + (uint)get_local_id(0);
    const uint row = min(top + at / (DEPTH / 4), m - 1);
    a_share[s] = load_four(a + row * k, first + at % (DEPTH / 4) * 4, k);
  }
  UNROLL for (uint s = 0; s < B_LOADS; ++s) {
    const uint at = s * ITEMS + (uint)get_local_id(0);
    const uint row = min(first + at / (TILE_N / 4), k - 1);
    b_share[s] = load_four(b + row * n, left + at % (TILE_N / 4) * 4, n);
  }
}

INLINE void publish(const real4* a_share, const real4* b_share, local real4* a_slice,
                    local real4* b_slice) {
  UNROLL for (uint s = 0; s < A_LOADS; ++s) {
    const uint at = s * ITEMS + (uint)get_local_id(0);
    local real* to = (local real*)a_slice + at % (DEPTH / 4) * 4 * A_PITCH + at / (DEPTH / 4);
    to[0] = a_share[s].x;
    to[A_PITCH] = a_share[s].y;
    to[2 * A_PITCH] = a_share[s].z;
    to[3 * A_PITCH] = a_share[s].w;
  }
  UNROLL for (uint s = 0; s < B_LOADS; ++s) b_slice[s * ITEMS + (uint)get_local_id(0)] = b_share[s];
}

INLINE void multiply(local const real4* a_slice, local const real4* b_slice,
                     real4 sums[ROWS][COLUMNS / 4]) {
  UNROLL for (uint i = 0; i < DEPTH / TEAMS; ++i) {
    UNROLL for (uint r = 0; r < ROWS / 4; ++r) {
      const real4 a_four = a_slice[i * (A_PITCH / 4) + r * GROUP_Y];
      UNROLL for (uint v = 0; v < COLUMNS / 4; ++v) {
        const real4 b_four = b_slice[i * (TILE_N / 4) + v * GROUP_X];
        sums[4 * r][v] += a_four.x * b_four;
        sums[4 * r + 1][v] += a_four.y * b_four;
        sums[4 * r + 2][v] += a_four.z * b_four;
        sums[4 * r + 3][v] += a_four.w * b_four;
      }
    }
  }
}

// Leaves the totals with the first team.
INLINE void add_teams(local real4* exchange, real4 sums[ROWS][COLUMNS / 4]) {
  const uint id = get_local_id(0);
  UNROLL for (uint r = 0; r < ROWS; ++r) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (uint v = 0; v < COLUMNS / 4; ++v) exchange[v * ITEMS + id] = sums[r][v];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (uint v = 0; v < COLUMNS / 4; ++v) {
      UNROLL for (uint team = 1; team < TEAMS; ++team) {
        sums[r][v] += exchange[v * ITEMS + team * TEAM + id % TEAM];
      }
    }
  }
}

kernel void matmul_gpu(global const real* restrict a, global const real* restrict b,
                       global real* restrict c, uint m, uint n, uint k) {
  local real4 a_slices[2][DEPTH * A_PITCH / 4], b_slices[2][DEPTH * TILE_N / 4];
  const uint id = get_local_id(0) % TEAM, team = TEAMS > 1 ? get_local_id(0) / TEAM : 0;
  const uint x = id % PATCH + id / (PATCH * GROUP_Y) * PATCH, y = id / PATCH % GROUP_Y;
  real4 a_share[A_LOADS], b_share[B_LOADS], sums[ROWS][COLUMNS / 4];
  UNROLL for (uint r = 0; r < ROWS; ++r) {
    UNROLL for (uint v = 0; v < COLUMNS / 4; ++v) sums[r][v] = 0;
  }

  fetch(a, b, m, n, k, 0, a_share, b_share);
  for (uint first = 0, turn = 0; first < k; first += DEPTH, turn ^= 1) {
    publish(a_share, b_share, a_slices[turn], b_slices[turn]);
    barrier(CLK_LOCAL_MEM_FENCE);
    fetch(a, b, m, n, k, first + DEPTH, a_share, b_share);
    const uint skipped = team * (DEPTH / TEAMS);
    multiply(a_slices[turn] + skipped * (A_PITCH / 4) + y,
             b_slices[turn] + skipped * (TILE_N / 4) + x, sums);
  }
#if TEAMS > 1
  add_teams(b_slices[0], sums);
#endif

  UNROLL for (uint r = 0; r < ROWS; ++r) {
    const uint row = get_group_id(1) * TILE_M + (r / 4 * GROUP_Y + y) * 4 + r % 4;
    UNROLL for (uint v = 0; v < COLUMNS / 4; ++v) {
      const uint column = get_group_id(0) * TILE_N + (v * GROUP_X + x) * 4;
      if (team == 0 && row < m) store_four(sums[r][v], c + row * n, column, n);
    }
  }
}
