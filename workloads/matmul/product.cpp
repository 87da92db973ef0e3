#include "workloads/matmul/product.hpp"

#include <algorithm>

#include "workloads/rounding.hpp"

namespace clbench::workloads {
namespace {

/// The first of `primes` with which rows of `length` neither all match nor equal the columns.
std::size_t period_for(std::size_t length, std::initializer_list<std::size_t> primes) {
  const auto* good =
      std::ranges::find_if(primes, [=](std::size_t prime) { return length % prime > 1; });
  return good == primes.end() ? *primes.begin() : *good;
}

/// Of either sign and from 0.5 to 1 in size, so that no product is small enough to lose unseen.
std::vector<double> matrix_run(Scalar type, std::uint64_t seed, std::size_t period) {
  std::vector<double> run(period);
  for (std::size_t i = 0; i < period; ++i) {
    const double sign = random_fraction(seed, period + i) < 0.5 ? -1 : 1;
    run[i] = sign * random_real({type, seed, 0.5, 1}, i);
  }
  return run;
}

Buffer repeating_input(const char* name, Scalar type, std::size_t count,
                       const std::vector<double>& run) {
  return {name, count * size_of(type), Literal{real_bytes(type, run)}};
}

}  // namespace

Product::Product(Plan& plan, Scalar real, std::size_t rows, std::size_t columns, std::size_t depth)
    : type(real),
      m(rows),
      n(columns),
      k(depth),
      a(plan.add(repeating_input("a", type, m * k,
                                 matrix_run(type, 1, period_for(k, {149, 157, 173, 181}))))),
      b(plan.add(repeating_input("b", type, k * n,
                                 matrix_run(type, 2, period_for(n, {151, 163, 179, 197}))))),
      c(plan.add({.name = "c", .bytes = m * n * size_of(type), .output = true})) {}

}  // namespace clbench::workloads
