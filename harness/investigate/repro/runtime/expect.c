static inline void expect_real(const struct memory *m, size_t index, size_t width, double got,
                               double want, double tolerance) {
  const double error = got > want ? got - want : want - got;
  int written = 0;
  for (size_t i = 0; i < width; ++i) written |= m->data[index * width + i] != POISON;
  if (isnan(want) ? isnan(got) && written : got == want || (isfinite(error) && error <= tolerance))
    return;
  printf("%s[%zu]: got %.17g, expected %.17g within %g\n", m->name, index, got, want, tolerance);
  wrong = 1;
}

#define EXPECT_REAL(m, type, convert, index, want, tolerance) \
  expect_real(&(m), index, sizeof(type), convert(((type *)(m).data)[index]), want, tolerance)

/* `wide` is long long or unsigned long long, and `format` prints one. */
#define EXPECT_INTEGER(m, type, wide, format, index, want, tolerance)                          \
  do {                                                                                         \
    const wide a = ((type *)(m).data)[index], b = (type)(want);                                \
    if ((a > b ? (cl_ulong)a - (cl_ulong)b : (cl_ulong)b - (cl_ulong)a) <= (tolerance)) break; \
    printf("%s[%zu]: got " format ", expected " format "\n", (m).name, (size_t)(index), a, b); \
    wrong = 1;                                                                                 \
  } while (0)
