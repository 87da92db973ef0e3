#include "harness/run/jobs/benchmark_json.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  clbench::jobs::benchmark_output_in({reinterpret_cast<const char*>(data), size});
  return 0;
}
