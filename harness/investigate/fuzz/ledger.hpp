#pragma once

#include <mutex>

#include "harness/investigate/fuzz/diagnosis.hpp"
#include "results/signature/signature.hpp"

namespace clbench::fuzz {

/// One bug on one device, with the smallest kernel that has been confirmed to show it.
struct Finding {
  signatures::Signature signature;
  Cure cure;
  generator::Kernel kernel;
  Result result;
  std::size_t hits = 1;  ///< the kernels that have failed so
};

/// Why a kernel that did not pass blames no driver.
enum class Doubt {
  disputed,     ///< Oclgrind disagrees with the generator
  unrefereed,   ///< Oclgrind could not run it
  unconfirmed,  ///< it passes in a process of its own
  switched,     ///< it fails only with a workaround on
  error,        ///< the host's trouble, or ours
};

struct Doubted {
  Doubt doubt{};
  std::uint64_t seed = 0;
  std::string detail;
};

/// What the hunt on one ground has come to.
struct Tally {
  std::size_t kernels = 0;  ///< that ran
  std::vector<Finding> findings;
  std::vector<Doubted> doubted;
  std::string given_up;  ///< why the hunt there ended early; else empty
};

/// A kernel to try, and where.
struct Draw {
  generator::Kernel kernel;
  std::size_t rung = 0;
};

/// Keeps one ground's tally, and steers its hunt away from the bugs that are common there. Any
/// thread may use it.
class Ledger {
 public:
  Ledger(const Ground& ground, std::uint64_t first_seed, std::size_t most_kernels)
      : ground_(ground), first_seed_(first_seed), most_kernels_(most_kernels) {}

  /// Nothing once the hunt there is over.
  std::optional<Draw> next();
  void count_kernel();
  void add(Doubted doubted);
  void give_up(std::string why);

  /// Counts a hit on a known bug, unless the kernel is so much smaller than its example that it
  /// should take that one's place. Returns whether it was counted.
  bool count_hit(const std::string& signature, const generator::Kernel& kernel);
  /// The cure of a known bug.
  std::optional<Cure> cure_of(const std::string& signature) const;
  bool knows_a_hang() const;
  /// The constructs without which known bugs go away.
  generator::Constructs suspects() const;

  /// Returns whether it is now its bug's example.
  bool add(const Finding& finding);

  Tally tally() const;

 private:
  const Ground& ground_;
  const std::uint64_t first_seed_;
  const std::size_t most_kernels_;
  mutable std::mutex mutex_;
  std::uint64_t seeds_ = 0;
  std::size_t drawn_ = 0;
  std::size_t errors_in_a_row_ = 0;
  Tally tally_;
};

}  // namespace clbench::fuzz
