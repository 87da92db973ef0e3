// The numbers in a launch's memory, and how far apart two of them are.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>
#include "plans/device_pool.hpp"

namespace clbench::referee {

/// The bits of one number of any type, in the low bytes.
using Bits = std::uint64_t;

double value_of(Scalar type, Bits bits);

/// Returns 0 for two NaNs, and infinity if only one number is a NaN or they are unlike infinities.
double distance(Scalar type, Bits a, Bits b);

/// Reads numbers from a snapshot. It unpacks one chunk at a time, so read them in order.
class NumberReader {
 public:
  explicit NumberReader(const Snapshot& snapshot) : snapshot_(snapshot) {}

  /// The number must not straddle two chunks.
  Bits at(std::size_t offset, Scalar type);

 private:
  const Snapshot& snapshot_;
  std::size_t chunk_ = SIZE_MAX;
  Bytes memory_;
};

/// Calls `visit(offset, type, in_a, in_b)` for each number whose bits differ, in order.
void for_each_unequal(const Layout& layout, const Snapshot& a, const Snapshot& b,
                      const std::function<void(std::size_t, Scalar, Bits, Bits)>& visit);

/// Returns a buffer's contents before the launch.
Snapshot contents_of(const Buffer& buffer);

/// Returns the buffer that an argument of the plan's last launch points into.
std::size_t buffer_of_argument(const Plan& plan, std::size_t argument);

/// Returns the layout of each buffer, from the compiler's types.
std::vector<Layout> layouts_of(const Plan& plan, const Simulation& simulation);

/// Returns the layout of each buffer as its data suggests, for a launch that was not simulated.
std::vector<Layout> guessed_layouts(const Plan& plan, const std::vector<Snapshot>& outputs);

/// Returns the tolerances that every number of a buffer has, whatever the kernel computes.
ExpectedSnapshot rounding_on_write(const Buffer& buffer);

}  // namespace clbench::referee
