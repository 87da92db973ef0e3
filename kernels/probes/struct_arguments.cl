// OpenCL 1.2, sections 5.7.2 and 6.9: a kernel may take a struct by value.

typedef struct {
  int rows;
  int columns;
} shape;

// The members' sizes differ, so the struct has padding.
typedef struct {
  char step;
  shape size;
  short bias[3];
  float scale;
} pattern;

kernel void fill_from_structs(global int* out, pattern p, uchar between, shape origin) {
  const int row = get_global_id(1), column = get_global_id(0);
  if (row >= p.size.rows || column >= p.size.columns) return;
  out[row * p.size.columns + column] = (int)p.scale * (origin.rows + row) +
                                       p.step * (origin.columns + column) + p.bias[row % 3] +
                                       between;
}
