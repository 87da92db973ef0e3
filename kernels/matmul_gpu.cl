// A team of GROUP_X x GROUP_Y items makes one tile of c, and each item ROWS x COLUMNS of it, in
// blocks of 4 x 4. Three slices of a and b, each DEPTH deep, are under way at once: one is
// multiplied out of local memory, the next is copied there, and the third is fetched into registers.
// Where tiles are too few to keep the device busy, a work-group has several TEAMS, which share each
// slice's depth. ALIGNED says that every row starts on a real4, and that k is at least DEPTH.

#define TEAM (GROUP_X * GROUP_Y)
#define ITEMS (TEAMS * TEAM)
#define TILE_M (GROUP_Y * ROWS)
#define TILE_N (GROUP_X * COLUMNS)
#define STEPS (DEPTH / TEAMS)
#define A_LOADS (TILE_M * DEPTH / 4 / ITEMS)
#define B_LOADS (TILE_N * DEPTH / 4 / ITEMS)
// a's slice is stored transposed; the padding spreads those stores over the memory's banks.
#define A_PITCH (TILE_M + 4)
#define A_SIZE (DEPTH * A_PITCH / 4)
#define SLICE (A_SIZE + DEPTH * TILE_N / 4)
// Items that run in step form a patch this wide, which reads less local memory than a line would.
#define PATCH (GROUP_X < 4 ? GROUP_X : 4)

// These say where in a slice the item's load number s lies.
INLINE uint share(uint s) { return s * ITEMS + (uint)get_local_id(0); }
INLINE uint a_row(uint s) { return share(s) / 2 % TILE_M; }
INLINE uint a_depth(uint s) { return (share(s) % 2 + share(s) / (2 * TILE_M) * 2) * 4; }
INLINE uint b_depth(uint s) { return share(s) / (TILE_N / 4); }
INLINE uint b_column(uint s) { return share(s) % (TILE_N / 4) * 4; }

// Returns four values of a row of `length`, with zeros past its end.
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

// Fetches the item's share of the slice that starts at `first`, with a's values zero from `end` on.
INLINE void fetch_clipped(global const real* a, global const real* b, uint m, uint n, uint k,
                          uint first, uint end, real4* a_share, real4* b_share) {
  const uint top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;
  UNROLL for (uint s = 0; s < A_LOADS; ++s) {
    a_share[s] = load_four(a + min(top + a_row(s), m - 1) * k, first + a_depth(s), end);
  }
  UNROLL for (uint s = 0; s < B_LOADS; ++s) {
    b_share[s] = load_four(b + min(first + b_depth(s), k - 1) * n, left + b_column(s), n);
  }
}

// Fetches the item's share of a whole slice. The pointers stop at the last slice, so that the main
// loop needs no branch for the fetches that it makes beyond it.
INLINE void fetch(global const real* a, global const real* b, uint m, uint n, uint k, uint first,
                  global const real** a_from, global const real** b_from, real4* a_share,
                  real4* b_share) {
#if ALIGNED
  const uint advance = first + DEPTH < k ? DEPTH : 0;
  UNROLL for (uint s = 0; s < A_LOADS; ++s) {
    a_share[s] = *(global const real4*)a_from[s];
    a_from[s] += advance;
  }
  UNROLL for (uint s = 0; s < B_LOADS; ++s) {
    b_share[s] = *(global const real4*)b_from[s];
    b_from[s] += advance * n;
  }
#else
  fetch_clipped(a, b, m, n, k, first, k, a_share, b_share);
#endif
}

INLINE void spread(real4 four, real* values) {
  values[0] = four.x;
  values[1] = four.y;
  values[2] = four.z;
  values[3] = four.w;
}

INLINE void publish(const real4* a_share, const real4* b_share, local real4* slice) {
  UNROLL for (uint s = 0; s < A_LOADS; ++s) {
    local real* to = (local real*)slice + a_depth(s) * A_PITCH + a_row(s);
    to[0] = a_share[s].x;
    to[A_PITCH] = a_share[s].y;
    to[2 * A_PITCH] = a_share[s].z;
    to[3 * A_PITCH] = a_share[s].w;
  }
  UNROLL for (uint s = 0; s < B_LOADS; ++s) slice[A_SIZE + share(s)] = b_share[s];
}

// Reads the values that the item multiplies at one depth of a slice.
INLINE void read_step(local const real4* a_at, local const real4* b_at, uint step, real* a_values,
                      real* b_values) {
  UNROLL for (uint r = 0; r < ROWS / 4; ++r) {
    spread(a_at[step * (A_PITCH / 4) + r * GROUP_Y], a_values + 4 * r);
  }
  UNROLL for (uint v = 0; v < COLUMNS / 4; ++v) {
    spread(b_at[step * (TILE_N / 4) + v * GROUP_X], b_values + 4 * v);
  }
}

// The rows are taken down and up in turn, so that each product shares a factor with the one before.
INLINE void multiply(const real* a_values, const real* b_values, real sums[ROWS][COLUMNS]) {
  UNROLL for (uint v = 0; v < COLUMNS; ++v) {
    UNROLL for (uint i = 0; i < ROWS; ++i) {
      const uint r = v % 2 ? ROWS - 1 - i : i;
      sums[r][v] += a_values[r] * b_values[v];
    }
  }
}

// Adds the teams' sums and stores them; `x` and `y` are the item's place in its team. Even one
// team's sums pass through local memory one by one: a direct store of four would tie them to
// adjacent registers, and on NVIDIA's GPUs those conflict with b's for the registers' banks.
INLINE void store_sums(real sums[ROWS][COLUMNS], local real* block, uint x, uint y, global real* c,
                       uint m, uint n) {
  const uint id = get_local_id(0) % TEAM, team = TEAMS > 1 ? get_local_id(0) / TEAM : 0;
  const uint top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;
  UNROLL for (uint r = 0; r < ROWS; r += 4) {
    UNROLL for (uint v = 0; v < COLUMNS; v += 4) {
      barrier(CLK_LOCAL_MEM_FENCE);
      UNROLL for (uint i = 0; i < 16; ++i) block[share(i)] = sums[r + i / 4][v + i % 4];
      barrier(CLK_LOCAL_MEM_FENCE);
      UNROLL for (uint i = 0; i < 4; i += TEAMS) {
        local const real* from = block + (i + team) * 4 * ITEMS + id;
        real4 total = 0;
        UNROLL for (uint t = 0; t < ITEMS; t += TEAM) {
          total += (real4)(from[t], from[t + ITEMS], from[t + 2 * ITEMS], from[t + 3 * ITEMS]);
        }
        const uint row = top + r * GROUP_Y + 4 * y + i + team;
        if (row < m) store_four(total, c + row * n, left + v * GROUP_X + 4 * x, n);
      }
    }
  }
}

kernel void matmul_gpu(global const real* a, global const real* b, global real* c, uint m, uint n,
                       uint k) {
  local real4 slices[2 * SLICE];
  const uint id = get_local_id(0) % TEAM, team = TEAMS > 1 ? get_local_id(0) / TEAM : 0;
  // Each four neighbours form a square, whose reads of local memory the hardware can merge.
  const uint x = id / 2 % PATCH + id / (PATCH * GROUP_Y) * PATCH;
  const uint y = id % 2 + id / (2 * PATCH) * 2 % GROUP_Y;
  const uint top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;
  real4 a_share[A_LOADS], b_share[B_LOADS];
  real a_values[2][ROWS], b_values[2][COLUMNS], sums[ROWS][COLUMNS];
  UNROLL for (uint r = 0; r < ROWS; ++r) {
    UNROLL for (uint v = 0; v < COLUMNS; ++v) sums[r][v] = 0;
  }

  // The slice that may be partial comes first, so that all the others are whole.
  const uint head = (k - 1) % DEPTH + 1;
  global const real *a_from[A_LOADS], *b_from[B_LOADS];
#if ALIGNED
  const uint second = min(head, k - DEPTH);
  UNROLL for (uint s = 0; s < A_LOADS; ++s) {
    a_from[s] = a + min(top + a_row(s), m - 1) * k + a_depth(s) + second;
  }
  UNROLL for (uint s = 0; s < B_LOADS; ++s) {
    b_from[s] = b + (second + b_depth(s)) * n + min(left + b_column(s), n - 4);
  }
#endif
  fetch_clipped(a, b, m, n, k, 0, head, a_share, b_share);
  publish(a_share, b_share, slices);
  fetch(a, b, m, n, k, head, a_from, b_from, a_share, b_share);
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each step reads the next one's values before it multiplies its own, even across the barrier.
  local const real4* a_at = slices + team * STEPS * (A_PITCH / 4) + y;
  local const real4* b_at = slices + A_SIZE + team * STEPS * (TILE_N / 4) + x;
  read_step(a_at, b_at, 0, a_values[0], b_values[0]);
  for (uint next = head, turn = 0; next <= k; next += DEPTH) {
    UNROLL for (uint i = 0; i < STEPS; ++i) {
      if (i == STEPS - 3) {
        publish(a_share, b_share, slices + (SLICE - turn));
        fetch(a, b, m, n, k, next + DEPTH, a_from, b_from, a_share, b_share);
      }
      if (i == STEPS - 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        turn = SLICE - turn;
      }
      read_step(a_at + turn, b_at + turn, (i + 1) % STEPS, a_values[(i + 1) % 2],
                b_values[(i + 1) % 2]);
      multiply(a_values[i % 2], b_values[i % 2], sums);
    }
  }
  store_sums(sums, (local real*)slices, x, y, c, m, n);
}
