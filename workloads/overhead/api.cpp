// The `api` family: what the host's calls cost. The calls are in probes/api/timed_calls.hpp.

#include <fmt/format.h>

#include "workloads/families.hpp"

namespace clbench::workloads {
namespace {

constexpr std::int64_t small_bytes = 64;
/// A transfer this large does not fit the caches, so memcpy bypasses them, as it does for clpeak.
constexpr std::int64_t large_bytes = 256 << 20;

Recipe prepare_api(const Parameters& parameters, const DeviceFacts& device) {
  const std::string& name = parameters.text("name");
  const auto count = parameters.has("n") ? parameters.count("n", 1, 1 << 20) : 1;
  const auto bytes = parameters.has("bytes") ? parameters.count("bytes", 1, large_bytes) : 0;
  if (bytes > device.max_allocation || 2 * bytes > device.global_memory)
    return Skip{fmt::format("needs two buffers of {} MB", bytes >> 20)};
  if (name == "fill" && device.opencl_version < 12) return Skip{"needs OpenCL 1.2"};
  return ApiProbe{name,
                  name == "first-call" ? Sampling::once_cold : Sampling::repeated,
                  {.bytes = static_cast<double>(bytes),
                   .items = static_cast<double>(parameters.has("n") ? count : bytes)}};
}

std::vector<Case> api_cases() {
  std::vector<Case> cases;
  const auto add = [&](const std::string& name, const char* axis = nullptr, std::int64_t size = 0) {
    Parameters::Map values{{"name", name}};
    if (axis != nullptr) values[axis] = size;
    cases.push_back({"api/" + name + (axis == nullptr ? "" : fmt::format("/{}:{}", axis, size)),
                     "api",
                     Parameters(values),
                     {"overhead", "nightly"}});
  };
  add("launch/latency");
  add("launch/rate", "n", 500);
  add("set-argument", "n", 10000);
  for (const char* name : {"read/pageable", "read/pinned", "write/pageable", "write/pinned", "copy",
                           "fill", "map/pageable", "map/pinned"}) {
    for (const std::int64_t bytes : {small_bytes, large_bytes}) add(name, "bytes", bytes);
  }
  add("create/buffer", "n", 1000);
  add("create/queue", "n", 50);
  add("create/context");
  add("event-chain", "n", 200);
  add("callback", "n", 100);
  add("first-call");
  return cases;
}

}  // namespace

Workload api_workload() { return {"api", {}, {}, api_cases, prepare_api}; }

}  // namespace clbench::workloads
