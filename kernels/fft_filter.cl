// Transforms a line of N values in place, multiplies its spectrum, and transforms it back.
//
// The way out splits by frequency and the way back by time, so the spectrum is never put in
// order. The way back is a forward transform of the conjugate: the line ends conjugated, and
// N times too large. The host defines PASSES as the SPLITs, the FILTER and the MERGEs for N.

#ifdef LANES
// One work-item owns LANES lines, as real and imaginary vectors in turn.
typedef global realv* line_pointer;
#define GET(v, i) ((v).re = line[2 * (i)], (v).im = line[2 * (i) + 1])
#define PUT(i, v) (line[2 * (i)] = (v).re, line[2 * (i) + 1] = (v).im)
#define FOR_SHARE(i, count) for (uint i = 0; i < (count); ++i)
#define WAIT_FOR_LINE()
#else
// A work-group of GROUP shares one line.
#ifdef LOCAL_LINE
typedef local real2* line_pointer;
// A gap after every 16 values spreads a butterfly's neighbours over the banks.
#define SLOT(i) ((i) + (i) / 16)
#define WAIT_FOR_LINE() barrier(CLK_LOCAL_MEM_FENCE)
#else
typedef global real2* line_pointer;
#define SLOT(i) (i)
#define WAIT_FOR_LINE() barrier(CLK_GLOBAL_MEM_FENCE)
#endif
#define GET(v, i)                       \
  do {                                  \
    const real2 value = line[SLOT(i)];  \
    (v).re = value.x, (v).im = value.y; \
  } while (0)
#define PUT(i, v) (line[SLOT(i)] = (real2)((v).re, (v).im))
#define FOR_SHARE(i, count) for (uint i = get_local_id(0); i < (count); i += GROUP)
#endif

// Runs `work` on each butterfly `v` of `radix` values, within blocks of `span`.
#define PASS(radix, span, work)                                         \
  FOR_SHARE(b, N / radix) {                                             \
    const uint step = span / radix;                                     \
    const uint first = b / step * span + b % step;                      \
    phasor v[radix];                                                    \
    UNROLL for (uint q = 0; q < radix; ++q) GET(v[q], first + q * step); \
    work;                                                               \
    UNROLL for (uint q = 0; q < radix; ++q) PUT(first + q * step, v[q]); \
  }                                                                     \
  WAIT_FOR_LINE();

#define TWIDDLE(radix, span)                                        \
  UNROLL for (uint q = 1; q < radix; ++q) {                         \
    const real2 w = twiddles[N - span + (q - 1) * step + b % step]; \
    multiply(v + q, w.x, w.y);                                      \
  }

#define MULTIPLY_AND_CONJUGATE(radix)             \
  UNROLL for (uint q = 0; q < radix; ++q) {       \
    const real2 f = factors[q * (N / radix) + b]; \
    multiply(v + q, f.x, f.y);                    \
    v[q].im = -v[q].im;                           \
  }

#define SPLIT(radix, span) PASS(radix, span, DFT_##radix(v); TWIDDLE(radix, span))
#define FILTER(radix) \
  PASS(radix, radix, DFT_##radix(v); MULTIPLY_AND_CONJUGATE(radix) DFT_##radix(v))
#define MERGE(radix, span) PASS(radix, span, TWIDDLE(radix, span) DFT_##radix(v))

INLINE void filter_line(line_pointer line, global const real2* twiddles,
                        global const real2* factors) {
  WAIT_FOR_LINE();
  PASSES
}
