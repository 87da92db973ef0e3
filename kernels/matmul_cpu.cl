// b is first cut into panels of PANEL columns, each contiguous and small enough for a core's own
// cache. A block of c, ROWS x VECTORS vectors, then stays in registers for the whole of its sum.

#define PANEL (VECTORS * LANES)

// Each work-item copies `rows` rows of b, and pads the last panel with zeros.
kernel void matmul_pack(global const real* b, global realv* panels, uint n, uint k, uint rows) {
  const size_t first = get_global_id(0) * rows, last = min(first + rows, (size_t)k);
  for (size_t column = 0; column < n; column += PANEL) {
    for (size_t row = first; row < last; ++row) {
      global const real* from = b + row * n + column;
      global realv* to = panels + (column / PANEL * k + row) * VECTORS;
      if (column + PANEL <= n) {
        UNROLL for (int v = 0; v < VECTORS; ++v) to[v] = load_lanes(from + v * LANES);
      } else {
        for (uint i = 0; i < PANEL; ++i) ((global real*)to)[i] = column + i < n ? from[i] : 0;
      }
    }
  }
}

INLINE void store_clipped(realv value, global real* row, size_t column, size_t n) {
  if (column + LANES <= n) {
    store_lanes(value, row + column);
  } else {
    real lanes[LANES];
    store_lanes(value, lanes);
    for (size_t i = column; i < n; ++i) row[i] = lanes[i - column];
  }
}

// Each work-item makes `rows` rows of one panel of c.
kernel void matmul_cpu(global const real* a, global const realv* panels, global real* c, uint m,
                       uint n, uint k, uint rows) {
  const size_t first = get_global_id(0) * rows, last = min(first + rows, (size_t)m);
  const size_t column = get_global_id(1) * PANEL;
  global const realv* panel = panels + get_global_id(1) * k * VECTORS;
  for (size_t top = first; top < last; top += ROWS) {
    global const real* a_rows[ROWS];
    realv sums[ROWS][VECTORS];
    UNROLL for (int r = 0; r < ROWS; ++r) {
      a_rows[r] = a + min(top + r, last - 1) * k;
      UNROLL for (int v = 0; v < VECTORS; ++v) sums[r][v] = 0;
    }
    for (size_t i = 0; i < k; ++i) {
      UNROLL for (int r = 0; r < ROWS; ++r) {
        const realv factor = a_rows[r][i];
        UNROLL for (int v = 0; v < VECTORS; ++v) sums[r][v] += factor * panel[i * VECTORS + v];
      }
    }
    UNROLL for (int r = 0; r < ROWS; ++r) {
      UNROLL for (int v = 0; v < VECTORS; ++v) {
        if (top + r < last) store_clipped(sums[r][v], c + (top + r) * n, column + v * LANES, n);
      }
    }
  }
}
