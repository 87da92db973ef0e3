#include "workloads/probes/math_functions.hpp"

#include <algorithm>
#include <cmath>

#include "workloads/extended.hpp"

namespace clbench::workloads {
namespace {

using Precise = Extended<80>;

// Every operand is named, whether or not the expression uses it.
#define EXACT(...)                                                 \
  [](const MathOperands& operands) {                               \
    [[maybe_unused]] const Precise x = operands.x, y = operands.y; \
    [[maybe_unused]] const int n = operands.n;                     \
    return static_cast<double>(__VA_ARGS__);                       \
  }

constexpr double no_limit = INFINITY;

std::vector<MathFunction> full_precision_functions() {
  using enum MathFunction::Domain;
  static const Precise pi = boost::math::constants::pi<Precise>();
  return {
      {"acos", "x", unit, 4, EXACT(acos(x))},
      {"acosh", "x", positive, 4, EXACT(acosh(x))},
      {"acospi", "x", unit, 5, EXACT(acos(x) / pi)},
      {"asin", "x", unit, 4, EXACT(asin(x))},
      {"asinh", "x", any, 4, EXACT(asinh(x))},
      {"asinpi", "x", unit, 5, EXACT(asin(x) / pi)},
      {"atan", "x", any, 5, EXACT(atan(x))},
      {"atan2", "x, y", any, 6, EXACT(atan2(x, y))},
      {"atanh", "x", unit, 5, EXACT(atanh(x))},
      {"atanpi", "x", any, 5, EXACT(atan(x) / pi)},
      {"atan2pi", "x, y", any, 6, EXACT(atan2(x, y) / pi)},
      {"cbrt", "x", any, 2, EXACT(cbrt(x))},
      {"ceil", "x", any, 0, EXACT(ceil(x))},
      {"copysign", "y, x", any, 0, EXACT(copysign(y, x))},
      {"cos", "x", any, 4, EXACT(cos(x))},
      {"cosh", "x", any, 4, EXACT(cosh(x))},
      {"cospi", "x", any, 4, EXACT(cos(pi * x))},
      {"erfc", "x", any, 16, EXACT(erfc(x))},
      {"erf", "x", any, 16, EXACT(erf(x))},
      {"exp", "x", any, 3, EXACT(exp(x))},
      {"exp2", "x", any, 3, EXACT(exp2(x))},
      {"exp10", "x", any, 3, EXACT(pow(10, x))},
      {"expm1", "x", any, 3, EXACT(expm1(x))},
      {"fabs", "x", any, 0, EXACT(fabs(x))},
      {"fdim", "x, y", any, 0, EXACT(fdim(x, y))},
      {"floor", "x", any, 0, EXACT(floor(x))},
      {"fma", "x, y, x", any, 0, EXACT(x * y + x)},
      {"fmax", "x, y", any, 0, EXACT(fmax(x, y))},
      {"fmin", "x, y", any, 0, EXACT(fmin(x, y))},
      {"fmod", "x, y", any, 0, EXACT(fmod(x, y))},
      {"fract", "x, part", any, 0, EXACT(x - floor(x)), EXACT(floor(x))},
      {"frexp", "x, whole", any, 0, EXACT(ldexp(x, -ilogb(x) - 1)), EXACT(ilogb(x) + 1)},
      {"hypot", "x, y", any, 4, EXACT(hypot(x, y))},
      {"ilogb", "x", any, 0, EXACT(ilogb(x))},
      {"ldexp", "x, n", any, 0, EXACT(ldexp(x, n))},
      {"lgamma", "x", positive, no_limit, EXACT(lgamma(x))},
      {"lgamma_r", "x, whole", positive, no_limit, EXACT(lgamma(x)), EXACT(1)},
      {"log", "x", positive, 3, EXACT(log(x))},
      {"log2", "x", positive, 3, EXACT(log2(x))},
      {"log10", "x", positive, 3, EXACT(log10(x))},
      {"log1p", "x", unit, 2, EXACT(log1p(x))},
      {"logb", "x", any, 0, EXACT(logb(x))},
      {"mad", "x, y, x", any, no_limit, EXACT(x * y + x)},
      {"maxmag", "x, y", any, 0, EXACT(fabs(x) > fabs(y) ? x : y)},
      {"minmag", "x, y", any, 0, EXACT(fabs(x) < fabs(y) ? x : y)},
      {"modf", "x, part", any, 0, EXACT(x - trunc(x)), EXACT(trunc(x))},
      {"nan", "code", any, 0, EXACT(NAN)},
      {"nextafter", "x, y", any, 0,
       EXACT(x + (y > x ? 1 : -1) * ulp_at(operands.type, operands.x))},
      {"pow", "x, y", positive, 16, EXACT(pow(x, y))},
      {"pown", "x, n", any, 16, EXACT(pow(x, n))},
      {"powr", "x, y", positive, 16, EXACT(pow(x, y))},
      {"remainder", "x, y", any, 0, EXACT(remainder(x, y))},
      {"remquo", "x, y, whole", any, 0, EXACT(remainder(x, y)), EXACT(rint(x / y))},
      {"rint", "x", any, 0, EXACT(rint(x))},
      {"rootn", "x, n", positive, 16, EXACT(pow(x, Precise(1) / n))},
      {"round", "x", any, 0, EXACT(round(x))},
      {"rsqrt", "x", positive, 2, EXACT(1 / sqrt(x))},
      {"sin", "x", any, 4, EXACT(sin(x))},
      {"sincos", "x, part", any, 4, EXACT(sin(x)), EXACT(cos(x))},
      {"sinh", "x", any, 4, EXACT(sinh(x))},
      {"sinpi", "x", any, 4, EXACT(sin(pi * x))},
      {"sqrt", "x", positive, 3, EXACT(sqrt(x))},
      {"tan", "x", any, 5, EXACT(tan(x))},
      {"tanh", "x", any, 5, EXACT(tanh(x))},
      {"tanpi", "x", any, 6, EXACT(tan(pi * x))},
      {"tgamma", "x", positive, 16, EXACT(tgamma(x))},
      {"trunc", "x", any, 0, EXACT(trunc(x))},
  };
}

/// What the half_ and native_ functions compute.
std::vector<MathFunction> approximated_functions() {
  const std::vector<MathFunction> full = full_precision_functions();
  std::vector<MathFunction> functions{
      {.name = "divide", .arguments = "x, y", .exact = EXACT(x / y)},
      {.name = "recip", .arguments = "x", .exact = EXACT(1 / x)}};
  for (const char* name : {"cos", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "rsqrt",
                           "sin", "sqrt", "tan"}) {
    functions.push_back(*std::ranges::find(full, name, &MathFunction::name));
  }
  return functions;
}

#undef EXACT

}  // namespace

const std::vector<MathFunction>& math_functions() {
  static const std::vector<MathFunction> all = [] {
    std::vector<MathFunction> functions = full_precision_functions();
    for (const auto& [prefix, ulps] : {std::pair{"half_", 8192.0}, {"native_", no_limit}}) {
      for (MathFunction function : approximated_functions()) {
        function.name = prefix + function.name;
        function.ulps = ulps;
        function.float_only = true;
        functions.push_back(std::move(function));
      }
    }
    return functions;
  }();
  return all;
}

}  // namespace clbench::workloads
