static void expect(const struct memory *m, size_t index, size_t width, long double got,
                   long double want, double tolerance) {
  const long double error = got > want ? got - want : want - got;
  int written = 0;
  for (size_t i = 0; i < width; ++i) written |= m->data[index * width + i] != POISON;
  if (isnan(want) ? isnan(got) && written : got == want || (isfinite(error) && error <= tolerance))
    return;
  printf("%s[%zu]: got %.20Lg, expected %.20Lg within %g\n", m->name, index, got, want, tolerance);
  wrong = 1;
}

#define EXPECT(m, type, convert, index, want, tolerance) \
  expect(&(m), index, sizeof(type), convert(((type *)(m).data)[index]), want, tolerance)
