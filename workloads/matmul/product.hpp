#pragma once

#include "workloads/launching.hpp"

namespace clbench {

/// c (m x n) = a (m x k) times b (k x n), each stored row by row.
///
/// Each input repeats a run of random values whose length is a prime. Row i of c then equals row
/// i + a's period, and its columns repeat likewise, so the host can check every element at full
/// precision in O(n²). A wrong index goes unseen only if it is off by a multiple of the prime.
class Product {
 public:
  /// Adds the three buffers to `plan`.
  Product(Plan& plan, Scalar real, std::size_t rows, std::size_t columns, std::size_t depth);

  Reference reference() const;
  /// The tolerance holds for any order of summation.
  std::optional<Mismatch> compare(const Outputs& outputs, const Reference& reference,
                                  const std::string& kernel, double roundoff) const;
  /// Writes a.npy, b.npy and c.npy.
  void dump(const Outputs& outputs, const std::filesystem::path& folder) const;

  Scalar type;
  std::size_t m, n, k;
  BufferId a, b, c;

 private:
  std::vector<double> a_run_, b_run_;
};

}  // namespace clbench
