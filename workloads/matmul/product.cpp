#include "workloads/matmul/product.hpp"

#include <algorithm>

#include "workloads/comparison.hpp"
#include "workloads/dump/npy.hpp"
#include "workloads/rounding.hpp"

namespace clbench {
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
      a_run_(matrix_run(type, 1, period_for(k, {149, 157, 173, 181}))),
      b_run_(matrix_run(type, 2, period_for(n, {151, 163, 179, 197}))) {
  a = plan.add(repeating_input("a", type, m * k, a_run_));
  b = plan.add(repeating_input("b", type, k * n, b_run_));
  c = plan.add({.name = "c", .bytes = m * n * size_of(type), .output = true});
}

/// For each distinct element of c, its value and the sum of its terms' magnitudes.
Reference Product::reference() const {
  Reference pairs;
  const std::size_t a_period = a_run_.size();
  const std::size_t b_period = b_run_.size();
  const std::size_t b_step = n % b_period;
  for (std::size_t row = 0; row < std::min(m, a_period); ++row) {
    for (std::size_t column = 0; column < std::min(n, b_period); ++column) {
      long double sum = 0;
      long double magnitude = 0;
      for (std::size_t i = 0, in_a = row * k % a_period, in_b = column; i < k; ++i) {
        const long double term = static_cast<long double>(a_run_[in_a]) * b_run_[in_b];
        sum += term;
        magnitude += std::abs(term);
        if (++in_a == a_period) in_a = 0;
        in_b += in_b + b_step < b_period ? b_step : b_step - b_period;
      }
      pairs.push_back(static_cast<double>(sum));
      pairs.push_back(static_cast<double>(magnitude));
    }
  }
  return pairs;
}

std::optional<Mismatch> Product::compare(const Outputs& outputs, const Reference& reference,
                                         const std::string& kernel, double roundoff) const {
  const double bound = sum_error_bound(roundoff, k, k);
  const std::size_t columns = std::min(n, b_run_.size());
  Comparison comparison(outputs, c, type, "c", kernel);
  for (std::size_t row = 0; row < m; ++row) {
    const double* pairs = &reference.at(2 * (row % a_run_.size()) * columns);
    for (std::size_t column = 0, distinct = 0; column < n; ++column) {
      comparison.expect_near(row * n + column, pairs[2 * distinct],
                             bound * pairs[2 * distinct + 1]);
      if (++distinct == columns) distinct = 0;
    }
  }
  return comparison.mismatch();
}

void Product::dump(const Outputs& outputs, const std::filesystem::path& folder) const {
  write_npy(folder / "a.npy", type, {m, k},
            initial_bytes(repeating_input("a", type, m * k, a_run_)));
  write_npy(folder / "b.npy", type, {k, n},
            initial_bytes(repeating_input("b", type, k * n, b_run_)));
  write_npy(folder / "c.npy", type, {m, n}, outputs.view<std::uint8_t>(c));
}

}  // namespace clbench
