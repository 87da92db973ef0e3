#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfloat>

#include "workloads/launching.hpp"
#include "workloads/probes/kernel_probes.hpp"
#include "workloads/probes/math_functions.hpp"

namespace clbench::workloads {
namespace {

/// Four for the vector overload, then one for the scalar.
constexpr std::size_t math_points = 5;

/// Exact in binary, and away from every zero, pole and tie: accuracy at the hard points is the
/// conformance suite's business.
MathOperands math_operands(MathFunction::Domain domain, std::size_t point, Scalar type) {
  constexpr std::array<double, math_points> x{1.3125, -2.6875, 3.40625, -5.59375, 7.875};
  constexpr std::array<double, math_points> y{0.75, 1.25, 4.5, 0.375, 3};
  constexpr std::array<int, math_points> n{2, 3, 1, 5, 4};
  MathOperands operands{x.at(point), y.at(point), n.at(point), type};
  if (domain == MathFunction::Domain::positive) operands.x = std::abs(operands.x);
  if (domain == MathFunction::Domain::unit) operands.x /= 8;
  return operands;
}

Buffer math_inputs(const MathFunction& function, Scalar type) {
  std::vector<double> values(3 * math_points);
  for (std::size_t point = 0; point < math_points; ++point) {
    const MathOperands operands = math_operands(function.domain, point, type);
    values[point] = operands.x;
    values[math_points + point] = operands.y;
    values[2 * math_points + point] = operands.n;
  }
  const Bytes bytes = real_bytes(type, values);
  return {fmt::format("{}_in", c_name_of(type)), bytes.size(), Literal{bytes}};
}

/// Statements that call one overload, and put its results in `TYPE_out`.
std::string math_call(const MathFunction& function, const std::string& space, Scalar type,
                      bool vector) {
  const std::string real(c_name_of(type));
  const std::string lanes = vector ? "4" : "";
  const auto place = [&](const char* buffer, std::size_t row) {
    return fmt::format("{}_{} + {}", real, buffer, row * math_points + (vector ? 0 : 4));
  };
  const auto load = [&](std::size_t row) {
    return vector ? fmt::format("vload4(0, {})", place("in", row)) : "*(" + place("in", row) + ")";
  };
  const auto store = [&](std::size_t row, const std::string& value) {
    const std::string converted = fmt::format("convert_{}{}({})", real, lanes, value);
    return vector ? fmt::format("    vstore4({}, 0, {});\n", converted, place("out", row))
                  : fmt::format("    *({}) = {};\n", place("out", row), converted);
  };
  const std::string pointer = function.arguments.ends_with("whole") ? "whole" : "part";
  const std::string cell = fmt::format("cell_{}{}", real, lanes);
  std::string text;
  if (function.stored != nullptr) {
    const std::string cell_type = (pointer == "whole" ? "int" : real) + lanes;
    const int offset = 64 * int{type == Scalar::f64} + 32 * int{vector};
    text = space == "global" ? fmt::format("  global {0}* {1} = (global {0}*)(scratch + {2});\n",
                                           cell_type, cell, offset)
                             : fmt::format("  {} {} {}[1];\n", space, cell_type, cell);
  }
  text += "  {\n";
  const std::string code = (type == Scalar::f64 ? "ulong" : "uint") + lanes;
  text += fmt::format("    const {}{} x = {}, y = {};\n", real, lanes, load(0), load(1));
  text += fmt::format("    const int{0} n = convert_int{0}({1});\n", lanes, load(2));
  text += fmt::format("    const {0} code = convert_{0}(n);\n", code);
  std::string arguments = function.arguments;
  if (function.stored != nullptr) arguments.replace(arguments.find(pointer), pointer.size(), cell);
  text += store(0, fmt::format("{}({})", function.name, arguments));
  if (function.stored != nullptr) text += store(1, "*" + cell);
  return text + "  }\n";
}

double math_tolerance(double ulps, Scalar type, double exact) {
  // Where any result will do, there must still be one.
  if (std::isinf(ulps)) return DBL_MAX;
  // The limit is from the exact value, which a double holds to within half its own last place.
  return ulps == 0 ? 0 : ulps * ulp_at(type, exact) + ulp_at(Scalar::f64, exact) / 2;
}

ExpectedReals math_results(const MathFunction& function, Scalar type, std::size_t count) {
  ExpectedReals results;
  for (std::size_t index = 0; index < count; ++index) {
    const bool stored = index >= math_points;
    const double exact = (stored ? function.stored : function.exact)(
        math_operands(function.domain, index % math_points, type));
    const double ulps = stored && function.arguments.ends_with("whole") ? 0 : function.ulps;
    results.values.push_back(exact);
    results.tolerances.push_back(math_tolerance(ulps, type, exact));
  }
  return results;
}

}  // namespace

std::vector<std::string> math_probe_names() {
  std::vector<std::string> names;
  for (const MathFunction& function : math_functions()) {
    if (function.stored == nullptr) {
      names.push_back(function.name);
      continue;
    }
    for (const char* space : {"/global", "/local", "/private"})
      names.push_back(function.name + space);
  }
  return names;
}

Recipe math_probe(const std::string& name, const DeviceFacts& device) {
  const auto slash = name.find('/');
  const std::string space = slash == std::string::npos ? "" : name.substr(slash + 1);
  MathFunction function =
      *std::ranges::find(math_functions(), name.substr(0, slash), &MathFunction::name);
  // The embedded profile (section 10) relaxes the tighter limits to 4.
  if (device.profile != "FULL_PROFILE" && function.ulps > 0) {
    function.ulps = std::max(function.ulps, 4.0);
  }
  std::vector<Scalar> types{Scalar::f32};
  if (!function.float_only && !lacking(Scalar::f64, device)) types.push_back(Scalar::f64);

  Plan plan{.timed = false};
  Launch launch{.kernel = "try_" + function.name, .global = {1}, .local = {1}};
  Assertion& results = plan.oracle.assertions.emplace_back(Assertion{launch.kernel});
  std::string parameters = "global uchar* scratch";
  std::string body;
  launch.arguments.emplace_back(plan.add({.name = "scratch", .bytes = 128}));
  for (const Scalar type : types) {
    const std::size_t values = math_points * (function.stored != nullptr ? 2 : 1);
    launch.arguments.emplace_back(plan.add(math_inputs(function, type)));
    const BufferId out = plan.add({.name = fmt::format("{}_out", c_name_of(type)),
                                   .bytes = values * size_of(type),
                                   .output = true});
    launch.arguments.emplace_back(out);
    results.outputs.push_back({out, type, fmt::format("{} of {}", function.name, c_name_of(type)),
                               math_results(function, type, values)});
    parameters +=
        fmt::format(",\n    global const {0}* {0}_in, global {0}* {0}_out", c_name_of(type));
    body += math_call(function, space, type, true) + math_call(function, space, type, false);
  }
  plan.programs = {{fmt::format(
      "// OpenCL 1.2, sections 6.12.2 and 7.4: the math functions and their accuracy.\n"
      "{}kernel void {}({}) {{\n{}}}\n",
      types.size() > 1 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "", launch.kernel,
      parameters, body)}};
  plan.steps = {std::move(launch)};
  return plan;
}

}  // namespace clbench::workloads
