#include "harness/investigate/fuzz/constructs.hpp"

#include <algorithm>
#include <span>

namespace clbench::fuzz {
namespace {

/// The constructs that say most of a bug. A bug in one operation needs no control flow around it.
/// One that does need it is a bug of that, and any operation that stays only keeps the optimiser
/// from removing it.
constexpr auto telling = std::to_array<std::string_view>(
    {"barriers", "loops", "goto", "switch", "early returns", "helper functions", "pointers"});

/// The constructs that more often surround a bug than cause it.
constexpr auto ordinary = std::to_array<std::string_view>(
    {"structs", "private arrays", "swizzles", "vector literals", "branches", "the ?: operator",
     "comparisons", "multiplication", "global reads", "bitwise operators", "subtraction"});

std::ptrdiff_t rank_of(const std::string& construct) {
  const auto place = std::ranges::find(ordinary, construct) - ordinary.begin();
  return std::ranges::find(telling, construct) - telling.begin() +
         (place < std::ssize(ordinary) ? place + 1 : 0);
}

std::vector<std::string> most_telling_first(const generator::Constructs& constructs) {
  std::vector<std::string> sorted(constructs.begin(), constructs.end());
  std::ranges::stable_sort(sorted, {}, rank_of);
  return sorted;
}

/// Whether kernels that have this construct and no other fail too.
bool fails_by_itself(Tester& tester, const std::string& construct, Status status) {
  constexpr int most_tries = 4;
  constexpr std::uint64_t most_seeds = 300;
  int tries = 0;
  for (std::uint64_t seed = 0; seed < most_seeds && tries < most_tries; ++seed) {
    generator::Constructs others = generator::generate(seed).constructs;
    if (others.erase(construct) == 0) continue;
    const auto failure = tester.try_warm(generator::generate(seed, others));
    if (failure && failure->status == status) return true;
    ++tries;
  }
  return false;
}

}  // namespace

generator::Kernel without(const generator::Kernel& kernel, generator::Constructs constructs) {
  constructs.insert(kernel.without.begin(), kernel.without.end());
  return generator::generate(kernel.seed, constructs);
}

std::string needed_construct(Tester& tester, generator::Kernel kernel, Status status) {
  const auto take_out = [&](const auto& self, std::span<const std::string> some) -> void {
    generator::Kernel plainer = without(kernel, {some.begin(), some.end()});
    if (plainer.constructs == kernel.constructs) return;
    if (const auto failure = tester.try_warm(plainer); failure && failure->status == status) {
      kernel = std::move(plainer);
    } else if (some.size() > 1) {
      self(self, some.first(some.size() / 2));
      self(self, some.subspan(some.size() / 2));
    }
  };
  // A construct that only steered the values to the bug can often go once others have gone.
  for (std::size_t before = 0; std::exchange(before, kernel.constructs.size()) != before;)
    take_out(take_out, most_telling_first(kernel.constructs));
  const std::vector<std::string> needed = most_telling_first(kernel.constructs);
  // The others may only have carried its value to the output.
  for (const std::string& construct : needed) {
    if (needed.size() == 1 || fails_by_itself(tester, construct, status)) return construct;
  }
  return needed.empty() ? "" : needed.front();
}

}  // namespace clbench::fuzz
