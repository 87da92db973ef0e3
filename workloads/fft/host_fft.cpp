#include "workloads/fft/host_fft.hpp"

#include <kissfft/kissfft.hh>

namespace clbench::workloads {

void host_fft(std::span<Complex> data, const std::vector<std::size_t>& shape, Direction direction) {
  std::size_t stride = data.size();
  for (const std::size_t n : shape) {
    stride /= n;
    if (n == 1) continue;
    const kissfft<double> fft(n, direction == Direction::inverse);
    std::vector<Complex> line(n);
    for (std::size_t block = 0; block < data.size(); block += n * stride) {
      for (std::size_t first = block; first < block + stride; ++first) {
        fft.transform(&data[first], line.data(), 0, 1, stride);
        for (std::size_t i = 0; i < n; ++i) data[first + i * stride] = line[i];
      }
    }
  }
}

}  // namespace clbench::workloads
