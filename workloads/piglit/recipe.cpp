#include "workloads/piglit/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "plans/build_options.hpp"
#include "support/text.hpp"
#include "workloads/launching.hpp"

namespace clbench::workloads::piglit {
namespace {

using Kind = TestArgument::Kind;
using Fill = TestArgument::Fill;

double work_items(const std::vector<std::size_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 1.0, [](double product, std::size_t size) {
    return product * static_cast<double>(size);
  });
}

std::optional<Skip> unmet_need(const ProgramTest& file, const DeviceFacts& device) {
  const Requirements& needs = file.needs;
  if (!device.has_c_version(needs.least_c_version)) {
    return Skip{fmt::format("needs OpenCL C {}.{}", needs.least_c_version / 10,
                            needs.least_c_version % 10)};
  }
  for (const std::string& extension : needs.device_extensions) {
    if (!device.has(extension)) return Skip{"needs " + extension};
  }
  for (const std::string& feature : needs.device_features) {
    if (!device.has_feature(feature)) return Skip{"needs the feature " + feature};
  }
  for (const std::string& extension : needs.platform_extensions) {
    if (std::ranges::count(device.platform_extensions, extension) == 0) {
      return Skip{"needs a platform with " + extension};
    }
  }
  if (regex_finds(needs.device_regex, device.name) != true) {
    return Skip{"needs a device that matches " + needs.device_regex};
  }
  if (regex_finds(needs.platform_regex, device.platform) != true) {
    return Skip{"needs a platform that matches " + needs.platform_regex};
  }
  bool images = needs.images;
  for (const KernelTest& test : file.tests) {
    for (const KernelParameter& parameter : test.parameters) {
      images |= parameter.either().kind == Kind::image || parameter.either().kind == Kind::sampler;
      if (auto skip = lacking(parameter.either().type.scalar, device)) return skip;
    }
  }
  if (images && !device.images) return Skip{"needs image support"};
  return std::nullopt;
}

/// What one test asks for beyond the device's limits; empty if it fits.
std::string excess_of(const KernelTest& test, const DeviceFacts& device) {
  bool fits = work_items(test.local) <= static_cast<double>(device.max_work_group_size);
  for (std::size_t axis = 0; axis < test.local.size(); ++axis) {
    fits &= test.local[axis] <= device.max_work_item_sizes.at(axis);
  }
  if (!fits) return fmt::format("needs work-groups of {} items", fmt::join(test.local, "x"));
  std::uint64_t local_bytes = 0;
  for (const KernelParameter& parameter : test.parameters) {
    if (parameter.either().fill == Fill::null) local_bytes += parameter.either().bytes();
  }
  if (local_bytes <= device.local_memory) return {};
  return fmt::format("needs {} bytes of local memory; CL_DEVICE_LOCAL_MEM_SIZE is {}", local_bytes,
                     device.local_memory);
}

/// Random reals are in [0, 1), and random integers span their type.
Contents given_contents(const TestArgument& in, std::uint64_t seed) {
  if (in.fill == Fill::listed) return Literal{in.pattern};
  const Scalar type = in.type.scalar;
  if (is_floating(type)) return Random{type, seed, 0, 1};
  const double span = std::ldexp(1.0, static_cast<int>(8 * size_of(type)));
  const double low = c_name_of(type).starts_with('u') ? 0 : -span / 2;
  return Random{type, seed, low, low + span};
}

/// What a buffer with no `arg_in` starts as: the poison, but for the elements where that would
/// pass for the expected value.
Contents unexpected_contents(const TestArgument& expected) {
  constexpr std::uint8_t other_byte = 0x55;  // finite, and far from all ones in every type
  const Scalar type = expected.type.scalar;
  const Bytes poison(size_of(type), poison_byte);
  Bytes contents(expected.pattern.size(), poison_byte);
  bool changed = false;
  for (std::size_t at = 0; at < contents.size(); at += size_of(type)) {
    const std::uint8_t* wanted = &expected.pattern[at];
    if (std::isnan(number_at(type, wanted)) ||
        is_within(type, wanted, poison.data(), expected.tolerance.amount)) {
      std::fill_n(&contents[at], size_of(type), other_byte);
      changed = true;
    }
  }
  return changed ? Contents{Literal{std::move(contents)}} : Poison{};
}

Argument add_parameter(Plan& plan, const KernelParameter& parameter, const std::string& title) {
  const TestArgument& argument = parameter.either();
  if (argument.kind == Kind::sampler) return argument.sampler;
  if (argument.fill == Fill::null) return LocalMemory{argument.bytes()};
  const std::uint64_t seed = plan.steps.size() * max_arguments + argument.index;
  Buffer buffer{
      .name = fmt::format("argument {} of {}", argument.index, title),
      .bytes = argument.bytes(),
      .contents = parameter.in ? given_contents(argument, seed) : unexpected_contents(argument),
      .output = parameter.out.has_value(),
      // The file does not say which inputs the kernel changes.
      .reset = parameter.in.has_value()};
  if (argument.kind == Kind::value) return Value{initial_bytes(buffer)};
  if (argument.kind == Kind::image) buffer.image = argument.image;
  return plan.add(std::move(buffer));
}

void add_test(Plan& plan, const KernelTest& test, bool flushes_denormals) {
  Assertion assertion{
      .kernel = test.kernel,
      .title = test.name.empty()
                   ? fmt::format("the test at line {}", test.line)
                   : fmt::format("test '{}' (line {})", printable_line(test.name), test.line),
      .must_differ = test.must_differ};
  Launch launch{
      .kernel = test.kernel, .global = test.global, .local = test.local, .offset = test.offset};
  for (const KernelParameter& parameter : test.parameters) {
    launch.arguments.push_back(
        add_parameter(plan, parameter, fmt::format("test {}", plan.steps.size() + 1)));
    if (!parameter.out) continue;
    const TestArgument& out = *parameter.out;
    assertion.outputs.push_back(
        {std::get<BufferId>(launch.arguments.back()), out.type.scalar,
         fmt::format("argument {}", out.index),
         ExpectedNumbers{out.pattern, out.tolerance, out.type.lanes == 3, flushes_denormals}});
  }
  plan.steps.emplace_back(std::move(launch));
  plan.oracle.assertions.push_back(std::move(assertion));
  plan.work.items += work_items(test.global);
}

}  // namespace

Recipe recipe_of(const ProgramTest& file, const DeviceFacts& device) {
  if (auto skip = unmet_need(file, device)) return *skip;
  const bool flushes_denormals =
      !device.denormal_floats || has_option(file.program.options, "-cl-denorms-are-zero");
  Plan plan{.programs = {file.program},
            .timed = file.timed,
            .oracle = {.prints = file.prints},
            .unchecked = true};
  for (const KernelTest& test : file.tests) {
    // The whole file, since a pass must mean that every test of it ran.
    if (std::string excess = excess_of(test, device); !excess.empty())
      return Skip{std::move(excess)};
    add_test(plan, test, flushes_denormals);
  }
  return plan;
}

}  // namespace clbench::workloads::piglit
