// c (m x n) = a (m x k) times b (k x n). Every matrix is stored row by row.

kernel void matmul(global const real* a, global const real* b, global real* c, uint m, uint n,
                   uint k) {
  const size_t column = get_global_id(0), row = get_global_id(1);
  if (row >= m || column >= n) return;
  real sum = 0;
  for (uint i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

// A square work-group of SIDE x SIDE items shares one tile of each input at a time.
kernel void matmul_tiled(global const real* a, global const real* b, global real* c, uint m, uint n,
                         uint k) {
  local real a_tile[SIDE][SIDE], b_tile[SIDE][SIDE];
  const size_t column = get_global_id(0), row = get_global_id(1);
  const size_t x = get_local_id(0), y = get_local_id(1);
  real sum = 0;
  for (uint first = 0; first < k; first += SIDE) {
    a_tile[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
    b_tile[y][x] = column < n && first + y < k ? b[(first + y) * n + column] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < SIDE; ++i) sum += a_tile[y][i] * b_tile[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < m && column < n) c[row * n + column] = sum;
}
