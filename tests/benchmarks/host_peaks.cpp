// What this machine's cores do with no driver in the way: the peers of the tuned fill and matmul.
//   c++ -O2 -march=native -fopenmp host_peaks.cpp -o host_peaks && ./host_peaks

#include <omp.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

namespace {

#ifdef __AVX512F__
using FloatVector = float __attribute__((vector_size(64)));
#else
using FloatVector = float __attribute__((vector_size(32)));
#endif

/// Enough independent sums to cover a multiply-add's latency, and few enough to stay in registers.
constexpr int chains = 12;
constexpr long steps = 10'000'000;

void multiply_add() {
  volatile float opaque = 0.999F;
  const FloatVector factor = FloatVector{} + opaque;
  FloatVector sums[chains];
  for (FloatVector& sum : sums) sum = FloatVector{} + opaque;
  for (long step = 0; step < steps; ++step) {
#pragma GCC unroll 12
    for (FloatVector& sum : sums) sum = sum * factor + factor;
  }
  for (const FloatVector& sum : sums) opaque = sum[0];
}

/// The median time, in seconds, for every thread to do `work`.
template <class Work>
double seconds_on_all_threads(const Work& work) {
  std::vector<double> times(15);
  for (double& time : times) {
    const double start = omp_get_wtime();
#pragma omp parallel
    work();
    time = omp_get_wtime() - start;
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace

int main() {
  const int threads = omp_get_max_threads();
  const double flops = 2.0 * threads * steps * chains * sizeof(FloatVector) / sizeof(float);
  std::printf("FMA peak: %.0f GFLOP/s\n", flops / seconds_on_all_threads(multiply_add) / 1e9);

  std::vector<char> memory(std::size_t{256} << 20);
  const std::size_t share = memory.size() / threads;
  const double seconds =
      seconds_on_all_threads([&] { std::memset(&memory[omp_get_thread_num() * share], 1, share); });
  std::printf("memset: %.1f GB/s\n", static_cast<double>(memory.size()) / seconds / 1e9);
  return 0;
}
