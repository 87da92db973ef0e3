#include "workloads/fft/passes.hpp"

#include "workloads/extended.hpp"
#include "workloads/launching.hpp"
#include "workloads/real.hpp"

namespace clbench::workloads {

std::vector<std::size_t> fft_radices(std::size_t n) {
  std::vector<std::size_t> radices;
  for (; n % 4 == 0; n /= 4) radices.push_back(4);
  for (std::size_t prime = 2; n > 1; ++prime) {
    for (; n % prime == 0; n /= prime) radices.push_back(prime);
  }
  return radices;
}

Complex root_of_unity(std::size_t k, std::size_t n) {
  // More bits than a double's make the roots as good as correctly rounded. Fingerprints hold them,
  // so the host's own type is used wherever it has those bits, as it was in the first release.
  using Real = std::conditional_t<(std::numeric_limits<long double>::digits >= 64), long double,
                                  Extended<64>>;
  using std::cos, std::sin;
  const Real angle = -2 * boost::math::constants::pi<Real>() * k / n;
  return {static_cast<double>(cos(angle)), static_cast<double>(sin(angle))};
}

Buffer complex_table(const std::string& name, Scalar type, const std::vector<Complex>& values) {
  std::vector<double> parts;
  for (const Complex& value : values) parts.insert(parts.end(), {value.real(), value.imag()});
  return real_table(name, type, parts);
}

PlainFft::PlainFft(Plan& plan, Scalar type, std::vector<std::size_t> shape, std::size_t group)
    : type_(type), shape_(std::move(shape)), group_(group) {
  for (const std::size_t n : shape_) {
    std::vector<Complex> roots(n);
    for (std::size_t k = 0; k < n; ++k) roots[k] = root_of_unity(k, n);
    roots_.push_back(plan.add(complex_table("roots" + std::to_string(roots_.size()), type, roots)));
    count_ *= n;
  }
  spare_ = plan.add({.name = "spare", .bytes = 2 * count_ * size_of(type)});
}

void PlainFft::transform(Plan& plan, BufferId& data, Direction direction) {
  std::size_t stride = count_;
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    const std::size_t n = shape_[axis];
    stride /= n;
    std::size_t done = 1;
    for (const std::size_t radix : fft_radices(n)) {
      plan.steps.emplace_back(
          linear_launch("fft_pass",
                        {data, spare_, roots_[axis], uint_value(count_ / radix), uint_value(n),
                         uint_value(stride), uint_value(radix), uint_value(done),
                         real_value(type_, {static_cast<double>(direction)})},
                        count_ / radix, group_));
      std::swap(data, spare_);
      done *= radix;
    }
  }
}

}  // namespace clbench::workloads
