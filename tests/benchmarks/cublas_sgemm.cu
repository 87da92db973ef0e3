// cuBLAS in true single precision (its default mode uses no TF32): the tuned matmul's peer.
//   nvcc -O2 cublas_sgemm.cu -lcublas -o cublas_sgemm && ./cublas_sgemm

#include <cublas_v2.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

static void require(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "a CUDA or cuBLAS call returned %d\n", status);
  std::exit(1);
}

static float* random_matrix(int n) {
  std::vector<float> values(n * n);
  for (float& value : values) value = 2 * drand48() - 1;
  float* matrix = nullptr;
  require(cudaMalloc(&matrix, n * n * sizeof(float)));
  require(cudaMemcpy(matrix, values.data(), n * n * sizeof(float), cudaMemcpyHostToDevice));
  return matrix;
}

int main() {
  cublasHandle_t cublas;
  cudaEvent_t start, stop;
  require(cublasCreate(&cublas));
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  for (const int n : {1000, 4096}) {
    float *a = random_matrix(n), *b = random_matrix(n), *c = random_matrix(n);
    const float one = 1, zero = 0;
    // Back to back, so that the cost of a launch is hidden.
    const int calls = 10;
    std::vector<float> milliseconds(21);
    for (float& time : milliseconds) {
      require(cudaEventRecord(start));
      for (int call = 0; call < calls; ++call) {
        require(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n));
      }
      require(cudaEventRecord(stop));
      require(cudaEventSynchronize(stop));
      require(cudaEventElapsedTime(&time, start, stop));
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    const double median = milliseconds[milliseconds.size() / 2] / calls;
    std::printf("n = %d: %.1f us, %.1f TFLOP/s\n", n, median * 1e3, 2e-9 * n * n * n / median);
  }
}
