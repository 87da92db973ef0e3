// The propagator is a product of one factor for each axis, so the 2-D filter is a filter of each
// row and then of each column. A strip of LANES lines stays in the cache for all its passes.

#define STRIPS ((N + LANES - 1) / LANES)

typedef JOIN(int, LANES) intv;
constant int lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

kernel void transmit_and_filter(global realv* wave, global realv* scratch,
                                global const real2* restrict twiddles,
                                global const real2* restrict factors, int whole, real fraction,
                                real2 material) {
  const int strip = get_global_id(0);
  global realv* line = wave + 2 * strip * N;
  const intv rows = strip * LANES + load_lanes(lane_numbers);
  const intv chords = whole - SQUARED_OFFSET(rows, N);
  for (int column = 0; column < N; ++column) {
    const intv inside = chords - SQUARED_OFFSET(column, N);
    realv re = 1, im = 0;
    if (!all(inside)) {
      const realv radicand = JOIN(convert_, JOIN(REAL, LANES))(inside) + fraction;
      const realv depth = sqrt(radicand > 0 ? radicand : (realv)0);
      const realv amplitude = exp(-material.x * depth);
      im = -amplitude * sincos(material.y * depth, &re);
      re *= amplitude;
    }
    line[2 * column] = re;
    line[2 * column + 1] = im;
  }
  filter_line(line, twiddles, factors);
}

INLINE void transpose(realv* tile) {
  UNROLL for (int width = 1; width < LANES; width *= 2) {
    realv next[LANES];
    UNROLL for (int i = 0; i < LANES / 2; ++i) {
      next[i] = (realv)(tile[2 * i].even, tile[2 * i + 1].even);
      next[i + LANES / 2] = (realv)(tile[2 * i].odd, tile[2 * i + 1].odd);
    }
    UNROLL for (int i = 0; i < LANES; ++i) tile[i] = next[i];
  }
}

// Turns the strips of rows in `wave` into the conjugate of the columns from `first` on.
INLINE void gather_columns(global const realv* wave, global realv* line, int first) {
  for (int strip = 0; strip < STRIPS; ++strip) {
    for (int imaginary = 0; imaginary < 2; ++imaginary) {
      realv tile[LANES];
      UNROLL for (int i = 0; i < LANES; ++i) {
        const int column = N % LANES == 0 || first + i < N ? first + i : first;
        tile[i] = wave[2 * (strip * N + column) + imaginary];
      }
      transpose(tile);
      const real sign = 1 - 2 * imaginary;
      UNROLL for (int i = 0; i < LANES; ++i) {
        line[2 * (strip * LANES + i) + imaginary] = sign * tile[i];
      }
    }
  }
}

// Each work-item takes several strips, so that its part of `scratch` stays in the cache.
kernel void filter_and_detect(global const realv* wave, global realv* scratch,
                              global const real2* restrict twiddles,
                              global const real2* restrict factors, global real* intensity,
                              real weight, uint accumulate) {
  global realv* line = scratch + 2 * get_global_id(0) * STRIPS * LANES;
  for (int first = get_global_id(0) * LANES; first < N; first += get_global_size(0) * LANES) {
    gather_columns(wave, line, first);
    filter_line(line, twiddles, factors);
    for (int row = 0; row < N; ++row) {
      const realv re = line[2 * row], im = line[2 * row + 1];
      const realv power = weight * (re * re + im * im);
      global real* out = intensity + row * N + first;
      if (N % LANES == 0 || first + LANES <= N) {
        store_lanes(accumulate ? load_lanes(out) + power : power, out);
      } else {
        real lanes[LANES];
        store_lanes(power, lanes);
        for (int i = 0; i < N % LANES; ++i) out[i] = (accumulate ? out[i] : 0) + lanes[i];
      }
    }
  }
}
