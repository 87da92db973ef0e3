#include "harness/investigate/shrink/listed_test.hpp"

#include <algorithm>
#include <cmath>
#include "harness/investigate/shrink/passes.hpp"

namespace clbench::shrink {
namespace {

/// piglit's tester has no guard zones, so the bytes that are overrun must be in the buffer.
std::size_t room_for_overrun(const Observation& wrong, std::size_t buffer) {
  const Mismatch damage = wrong.failure.value_or(Failure{}).mismatch.value_or(Mismatch{});
  if (damage.kind != WrongKind::guard_after || damage.buffer != buffer) return 0;
  constexpr std::size_t step = 16;
  return (damage.first.at(0).index / step + 1) * step;
}

}  // namespace

Plan listed_test(const referee::Reference& reference, const Observation& wrong) {
  Plan test = reference.plan();
  if (test.steps.empty()) return test;
  Assertion assertion{kernel_in(test)};
  for (std::size_t i = 0; i < test.buffers.size(); ++i) {
    Buffer& buffer = test.buffers[i];
    const Snapshot& right = reference.simulation().buffers[i];
    const auto& [fields, stride] = reference.allowed().layouts()[i];
    const std::size_t width = size_of(fields[0].type);
    const bool is_uniform =
        std::ranges::count(fields, fields[0].type, &Field::type) == std::ssize(fields) &&
        buffer.bytes % width == 0;
    const auto tolerance = reference.allowed().widest_tolerance(i);
    // A buffer with values that may be anything cannot be listed.
    buffer.output = tolerance && (right != referee::contents_of(buffer) ||
                                  (!wrong.failure && wrong.buffers[i] != right));
    Bytes values = memory_of(right);
    if (const std::size_t room = room_for_overrun(wrong, i); room > 0) {
      Bytes given = initial_bytes(buffer);
      for (Bytes* bytes : {&given, &values}) bytes->resize(bytes->size() + room, guard_byte);
      buffer = {.name = buffer.name,
                .bytes = given.size(),
                .contents = snapshot_of(given),
                .output = true};
    }
    assertion.outputs.push_back(
        {BufferId{i}, is_uniform ? fields[0].type : Scalar::u8, buffer.name,
         ExpectedNumbers{values, is_uniform ? tolerance.value_or(Tolerance{}) : Tolerance{},
                         is_uniform && fields.size() == 3 && stride == 4 * width}});
  }
  test.oracle.assertions = {std::move(assertion)};
  return test;
}

bool is_plainly_wrong(const referee::Deviation& deviation) {
  if (!is_floating(deviation.type)) return true;
  const double size = std::fmax(std::abs(referee::value_of(deviation.type, deviation.got)),
                                std::abs(referee::value_of(deviation.type, deviation.expected)));
  const double apart = referee::distance(deviation.type, deviation.got, deviation.expected);
  return std::isinf(apart) || (apart > size / 100 && apart > 1e-12);
}

}  // namespace clbench::shrink
