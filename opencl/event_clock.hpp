#pragma once

#include <cstdint>
#include <optional>

namespace clbench::opencl {

/// Holds a device's event clock against the host's. Apple silicon counts in ticks of 125/3 ns,
/// which one short command cannot tell from a fast device; the time between commands can.
class EventClock {
 public:
  /// A command that began at `device_time`, within these two readings of the host's clock.
  void note(std::uint64_t device_time, double host_before_ns, double host_after_ns) {
    if (!first_) first_ = {device_time, host_after_ns};
    // The host's clock shows at least this much between the two beginnings.
    const double gap_ns = host_before_ns - first_->host_after_ns;
    const auto counted =
        static_cast<double>(static_cast<std::int64_t>(device_time - first_->device_time));
    is_slow_ |= gap_ns > shortest_gap_ns && counted < gap_ns / 2;
  }

  bool counts_nanoseconds() const { return !is_slow_; }

 private:
  /// Well above the grain of any clock that is worth using.
  static constexpr double shortest_gap_ns = 200e3;

  struct First {
    std::uint64_t device_time;
    double host_after_ns;
  };
  std::optional<First> first_;
  bool is_slow_ = false;
};

}  // namespace clbench::opencl
