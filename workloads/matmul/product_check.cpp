#include "workloads/matmul/product_check.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "plans/element_checker.hpp"
#include "workloads/dump/npy.hpp"
#include "workloads/launching.hpp"
#include "workloads/rounding.hpp"

namespace clbench::workloads {
namespace {

std::vector<double> run_in(const Buffer& input, Scalar type) {
  const Bytes& bytes = std::get<Literal>(input.contents).bytes;
  std::vector<double> run;
  for (std::size_t at = 0; at < bytes.size(); at += size_of(type))
    run.push_back(number_at(type, &bytes[at]));
  return run;
}

}  // namespace

ProductCheck::ProductCheck(const Parameters& parameters, const Plan& plan)
    : type_(real_type(parameters)),
      m_(parameters.count("m", 1, SIZE_MAX)),
      n_(parameters.count("n", 1, SIZE_MAX)),
      k_(parameters.count("k", 1, SIZE_MAX)),
      kernel_(parameters.text("kernel")),
      roundoff_(parameters.number("roundoff")),
      a_(plan.buffer(plan.find("a").value())),
      b_(plan.buffer(plan.find("b").value())),
      c_(plan.find("c").value()),
      a_run_(run_in(a_, type_)),
      b_run_(run_in(b_, type_)) {
  if (parameters.flag("sum")) sum_.emplace(parameters, plan);
}

Reference ProductCheck::reference() const {
  Reference pairs;
  const std::size_t a_period = a_run_.size();
  const std::size_t b_period = b_run_.size();
  const std::size_t b_step = n_ % b_period;
  for (std::size_t row = 0; row < std::min(m_, a_period); ++row) {
    for (std::size_t column = 0; column < std::min(n_, b_period); ++column) {
      PreciseSum sum;
      double magnitude = 0;
      for (std::size_t i = 0, in_a = row * k_ % a_period, in_b = column; i < k_; ++i) {
        sum.add_product(a_run_[in_a], b_run_[in_b]);
        magnitude += std::abs(a_run_[in_a] * b_run_[in_b]);
        if (++in_a == a_period) in_a = 0;
        in_b += in_b + b_step < b_period ? b_step : b_step - b_period;
      }
      pairs.insert(pairs.end(), {sum.value(), magnitude});
    }
  }
  return pairs;
}

std::optional<Mismatch> ProductCheck::compare(const Outputs& outputs,
                                              const Reference& reference) const {
  const double bound = sum_error_bound(roundoff_, k_, k_);
  const std::size_t columns = std::min(n_, b_run_.size());
  ElementChecker checker(outputs, c_, type_, "c", kernel_);
  for (std::size_t row = 0; row < m_; ++row) {
    const double* pairs = &reference.at(2 * (row % a_run_.size()) * columns);
    for (std::size_t column = 0, distinct = 0; column < n_; ++column) {
      checker.expect_near(row * n_ + column, pairs[2 * distinct], bound * pairs[2 * distinct + 1]);
      if (++distinct == columns) distinct = 0;
    }
  }
  auto mismatch = checker.mismatch();
  if (mismatch || !sum_) return mismatch;
  // Against the device's own product, which is far tighter than against the host's.
  return sum_->compare(
      outputs, sum_->reference([&](std::size_t i) { return std::pair(checker.got(i), 1.0); }));
}

void ProductCheck::dump(const Outputs& outputs, const std::filesystem::path& folder) const {
  write_npy(folder / "a.npy", type_, {m_, k_}, initial_bytes(a_));
  write_npy(folder / "b.npy", type_, {k_, n_}, initial_bytes(b_));
  write_npy(folder / "c.npy", type_, {m_, n_}, outputs.view<std::uint8_t>(c_));
}

}  // namespace clbench::workloads
