// Each work-item makes a strip of c. It copies a part of b that fits a core's own cache into local
// memory, as contiguous panels of PANEL columns, and runs its rows of a past them. A block of c,
// ROWS x VECTORS vectors, stays in registers for the whole depth of a panel.

#define PANEL (VECTORS * LANES)
// Copying this many rows of b together keeps enough reads from memory in flight.
#define COPIED_ROWS 16

// This is one load or store, where PoCL 3.1 splits vload and vstore into pieces.
typedef struct __attribute__((packed)) {
  realv lanes;
} Unaligned;

// Copies `depth` rows of `width` values, and pads the last panel with zeros.
INLINE void pack(global const real* b, size_t n, size_t width, size_t depth, local realv* panels) {
  const size_t whole = width / PANEL, rest = width % PANEL;
  for (size_t first = 0; first < depth; first += COPIED_ROWS) {
    const size_t last = min(first + COPIED_ROWS, depth);
    for (size_t panel = 0; panel < whole; ++panel) {
      for (size_t i = first; i < last; ++i) {
        global const Unaligned* from = (global const Unaligned*)(b + i * n + panel * PANEL);
        local realv* to = panels + (panel * depth + i) * VECTORS;
        UNROLL for (int v = 0; v < VECTORS; ++v) to[v] = from[v].lanes;
      }
    }
  }
  if (rest == 0) return;
  for (size_t i = 0; i < depth; ++i) {
    local realv* to = panels + (whole * depth + i) * VECTORS;
    UNROLL for (int v = 0; v < VECTORS; ++v) to[v] = 0;
    for (size_t j = 0; j < rest; ++j) ((local real*)to)[j] = b[i * n + whole * PANEL + j];
  }
}

INLINE void multiply(global const real** a_rows, local const realv* panel, size_t depth,
                     realv sums[ROWS][VECTORS]) {
  UNROLL for (int r = 0; r < ROWS; ++r) {
    UNROLL for (int v = 0; v < VECTORS; ++v) sums[r][v] = 0;
  }
#pragma unroll 2
  for (size_t i = 0; i < depth; ++i) {
    UNROLL for (int r = 0; r < ROWS; ++r) {
      const realv factor = a_rows[r][i];
      UNROLL for (int v = 0; v < VECTORS; ++v) sums[r][v] += factor * panel[i * VECTORS + v];
    }
  }
}

// Stores, or adds to c, as much of a block as lies within `height` rows and `width` columns.
INLINE void store_block(realv sums[ROWS][VECTORS], bool adds, global real* c, size_t n,
                        size_t height, size_t width) {
  if (height >= ROWS && width >= PANEL) {
    UNROLL for (int r = 0; r < ROWS; ++r) {
      global Unaligned* to = (global Unaligned*)(c + r * n);
      UNROLL for (int v = 0; v < VECTORS; ++v) {
        to[v].lanes = adds ? sums[r][v] + to[v].lanes : sums[r][v];
      }
    }
    return;
  }
  // A copy is indexed here, so that the sums themselves can stay in registers.
  realv copy[ROWS][VECTORS];
  UNROLL for (int r = 0; r < ROWS; ++r) {
    UNROLL for (int v = 0; v < VECTORS; ++v) copy[r][v] = sums[r][v];
  }
  for (size_t r = 0; r < min(height, (size_t)ROWS); ++r) {
    const real* from = (const real*)copy[r];
    global real* to = c + r * n;
    for (size_t j = 0; j < min(width, (size_t)PANEL); ++j) to[j] = adds ? from[j] + to[j] : from[j];
  }
}

// A strip has `rows` rows and `columns` columns, and `panels` holds `part` rows of b for it.
// Without the hint, Intel's compiler spends a second on vectorising the kernel across work-items.
kernel __attribute__((vec_type_hint(realv))) void matmul_cpu(
    global const real* a, global const real* b, global real* c, uint m, uint n, uint k, uint rows,
    uint columns, uint part, local realv* panels) {
  const size_t left = get_global_id(0) * columns, width = min((size_t)columns, n - left);
  const size_t first = get_global_id(1) * rows, last = min(first + rows, (size_t)m);
  for (size_t front = 0; front < k; front += part) {
    const size_t depth = min((size_t)part, k - front);
    pack(b + front * n + left, n, width, depth, panels);
    for (size_t top = first; top < last; top += ROWS) {
      global const real* a_rows[ROWS];
      UNROLL for (int r = 0; r < ROWS; ++r) a_rows[r] = a + min(top + r, last - 1) * k + front;
      for (size_t column = 0; column < width; column += PANEL) {
        realv sums[ROWS][VECTORS];
        multiply(a_rows, panels + column / LANES * depth, depth, sums);
        store_block(sums, front > 0, c + top * n + left + column, n, last - top, width - column);
      }
    }
  }
}
