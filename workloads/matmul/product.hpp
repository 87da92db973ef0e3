#pragma once

#include "workloads/launching.hpp"

namespace clbench::workloads {

/// c (m x n) = a (m x k) times b (k x n), each stored row by row.
///
/// Each input repeats a run of random values whose length is a prime. Row i of c then equals row
/// i + a's period, and its columns repeat likewise, so the host can check every element at full
/// precision in O(n²). A wrong index goes unseen only if it is off by a multiple of the prime.
struct Product {
  /// Adds the three buffers to `plan`.
  Product(Plan& plan, Scalar real, std::size_t rows, std::size_t columns, std::size_t depth);

  Scalar type;
  std::size_t m, n, k;
  BufferId a, b, c;
};

}  // namespace clbench::workloads
