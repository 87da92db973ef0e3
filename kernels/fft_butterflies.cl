// Forward transforms of 2, 3, 4, 5, 8 and 16 values in registers. With LANES, each lane of a
// vector belongs to a transform of its own.

#ifdef LANES
typedef realv part;
#else
typedef real part;
#endif

typedef struct {
  part re, im;
} phasor;

#if REAL_BITS == 64
#define LITERAL(number) number
#else
#define LITERAL(number) number##f
#endif

#define PHASOR(re, im) ((phasor){re, im})
#define PLUS(a, b) PHASOR((a).re + (b).re, (a).im + (b).im)
#define MINUS(a, b) PHASOR((a).re - (b).re, (a).im - (b).im)
// a - ib and a + ib.
#define MINUS_I(a, b) PHASOR((a).re + (b).im, (a).im - (b).re)
#define PLUS_I(a, b) PHASOR((a).re - (b).im, (a).im + (b).re)
// x a + y b, for real x and y.
#define BLEND(x, a, y, b) PHASOR((x) * (a).re + (y) * (b).re, (x) * (a).im + (y) * (b).im)

INLINE void multiply(phasor* v, real re, real im) {
  const part product_re = v->re * re - v->im * im;
  v->im = v->re * im + v->im * re;
  v->re = product_re;
}

INLINE void multiply_by_minus_i(phasor* v) {
  const part re = v->re;
  v->re = v->im;
  v->im = -re;
}

INLINE void dft2(phasor* v) {
  const phasor a = v[0], b = v[1];
  v[0] = PLUS(a, b);
  v[1] = MINUS(a, b);
}

INLINE void dft3(phasor* v) {
  const real sine = LITERAL(0.86602540378443864676);
  const phasor a = v[0], sum = PLUS(v[1], v[2]);
  const phasor even = BLEND(1, a, -0.5f, sum);
  const phasor odd = PHASOR(sine * (v[1].re - v[2].re), sine * (v[1].im - v[2].im));
  v[0] = PLUS(a, sum);
  v[1] = MINUS_I(even, odd);
  v[2] = PLUS_I(even, odd);
}

INLINE void dft4(phasor* v, int step) {
  const phasor a = PLUS(v[0], v[2 * step]), b = MINUS(v[0], v[2 * step]);
  const phasor c = PLUS(v[step], v[3 * step]), d = MINUS(v[step], v[3 * step]);
  v[0] = PLUS(a, c);
  v[step] = MINUS_I(b, d);
  v[2 * step] = MINUS(a, c);
  v[3 * step] = PLUS_I(b, d);
}

INLINE void dft5(phasor* v) {
  const real cos1 = LITERAL(0.30901699437494742410), cos2 = LITERAL(-0.80901699437494742410);
  const real sin1 = LITERAL(0.95105651629515357212), sin2 = LITERAL(0.58778525229247312917);
  const phasor a = v[0], sum1 = PLUS(v[1], v[4]), sum2 = PLUS(v[2], v[3]);
  const phasor gap1 = MINUS(v[1], v[4]), gap2 = MINUS(v[2], v[3]);
  const phasor mix1 = BLEND(cos1, sum1, cos2, sum2), mix2 = BLEND(cos2, sum1, cos1, sum2);
  const phasor even1 = PLUS(a, mix1), odd1 = BLEND(sin1, gap1, sin2, gap2);
  const phasor even2 = PLUS(a, mix2), odd2 = BLEND(sin2, gap1, -sin1, gap2);
  const phasor sum = PLUS(sum1, sum2);
  v[0] = PLUS(a, sum);
  v[1] = MINUS_I(even1, odd1);
  v[2] = MINUS_I(even2, odd2);
  v[3] = PLUS_I(even2, odd2);
  v[4] = PLUS_I(even1, odd1);
}

#define SQRT_HALF LITERAL(0.70710678118654752440)

INLINE void exchange(phasor* v, int i, int j) {
  const part re = v[i].re, im = v[i].im;
  v[i].re = v[j].re;
  v[i].im = v[j].im;
  v[j].re = re;
  v[j].im = im;
}

INLINE void dft8(phasor* v) {
  dft4(v, 2);
  dft4(v + 1, 2);
  multiply(v + 3, SQRT_HALF, -SQRT_HALF);
  multiply_by_minus_i(v + 5);
  multiply(v + 7, -SQRT_HALF, -SQRT_HALF);
  UNROLL for (int i = 0; i < 8; i += 2) dft2(v + i);
  // The order is now 0 4 1 5 2 6 3 7.
  exchange(v, 1, 2);
  exchange(v, 2, 4);
  exchange(v, 3, 6);
  exchange(v, 5, 6);
}

INLINE void dft16(phasor* v) {
  const real cosine = LITERAL(0.92387953251128675613), sine = LITERAL(0.38268343236508977173);
  UNROLL for (int i = 0; i < 4; ++i) dft4(v + i, 4);
  multiply(v + 5, cosine, -sine);
  multiply(v + 6, SQRT_HALF, -SQRT_HALF);
  multiply(v + 7, sine, -cosine);
  multiply(v + 9, SQRT_HALF, -SQRT_HALF);
  multiply_by_minus_i(v + 10);
  multiply(v + 11, -SQRT_HALF, -SQRT_HALF);
  multiply(v + 13, sine, -cosine);
  multiply(v + 14, -SQRT_HALF, -SQRT_HALF);
  multiply(v + 15, -cosine, sine);
  UNROLL for (int i = 0; i < 16; i += 4) dft4(v + i, 1);
  exchange(v, 1, 4);
  exchange(v, 2, 8);
  exchange(v, 3, 12);
  exchange(v, 6, 9);
  exchange(v, 7, 13);
  exchange(v, 11, 14);
}

#define DFT_2(v) dft2(v)
#define DFT_3(v) dft3(v)
#define DFT_4(v) dft4(v, 1)
#define DFT_5(v) dft5(v)
#define DFT_8(v) dft8(v)
#define DFT_16(v) dft16(v)
