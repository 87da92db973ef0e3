// The peer of `propagate` on NVIDIA: cuFFT's forward transform, a multiply, and its inverse.
//   nvcc -O2 cufft_propagate.cu -lcufft -o cufft_propagate && ./cufft_propagate

#include <cufft.h>

#include <algorithm>
#include <array>
#include <cstdio>

constexpr int n = 4096;
constexpr int block = 256;

__global__ void multiply(cufftComplex* spectrum, const cufftComplex* factors) {
  const int row = blockIdx.y;
  const int column = blockIdx.x * block + threadIdx.x;
  cufftComplex& value = spectrum[row * n + column];
  value = cuCmulf(value, cuCmulf(factors[row], factors[column]));
}

cufftComplex* zeros(std::size_t count) {
  cufftComplex* values = nullptr;
  cudaMalloc(&values, count * sizeof *values);
  cudaMemset(values, 0, count * sizeof *values);
  return values;
}

int main() {
  cufftComplex* wave = zeros(n * n);
  const cufftComplex* factors = zeros(n);
  cufftHandle plan = 0;
  bool failed = cufftPlan2d(&plan, n, n, CUFFT_C2C) != CUFFT_SUCCESS;
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&end);

  std::array<float, 101> times{};
  for (float& milliseconds : times) {
    cudaEventRecord(start);
    failed |= cufftExecC2C(plan, wave, wave, CUFFT_FORWARD) != CUFFT_SUCCESS;
    multiply<<<dim3(n / block, n), block>>>(wave, factors);
    failed |= cufftExecC2C(plan, wave, wave, CUFFT_INVERSE) != CUFFT_SUCCESS;
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&milliseconds, start, end);
  }
  if (failed || cudaGetLastError() != cudaSuccess) {
    std::fputs("a CUDA call failed\n", stderr);
    return 1;
  }
  std::sort(times.begin(), times.end());
  std::printf("n = %d: median %.3f ms\n", n, times[times.size() / 2]);
}
