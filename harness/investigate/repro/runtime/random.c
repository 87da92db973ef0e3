/* SplitMix64's output for a counter. */
static cl_ulong random_bits(cl_ulong seed, cl_ulong index) {
  cl_ulong z = seed * 0xd1342543de82ef95U + (index + 1) * 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

/* The same, scaled to [low, high). */
static double random_number(cl_ulong seed, cl_ulong index, double low, double high) {
  /* Volatile, since a fused multiply-add would give other bits. */
  volatile double scaled = (high - low) * ((double)(random_bits(seed, index) >> 11) * 0x1p-53);
  return low + scaled;
}

static inline double rounded_down(double number) {
  if (number >= 0) return number;
  return (double)(cl_long)number - ((double)(cl_long)number > number);
}

#define SET_RANDOM(m, type, convert, seed, low, high)  \
  for (size_t i = 0; i < (m).size / sizeof(type); ++i) \
  ((type *)(m).data)[i] = convert(random_number(seed, i, low, high))

/* A double leaves these bits of a 64-bit integer zero. */
#define SET_LOW_BITS(m, seed) \
  for (size_t i = 0; i < (m).size / 8; ++i) ((cl_ulong *)(m).data)[i] |= random_bits(seed, i) & 0x7ff
