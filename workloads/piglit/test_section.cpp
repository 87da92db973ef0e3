#include "workloads/piglit/test_section.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace clbench::workloads::piglit {
namespace {

constexpr std::uint64_t max_work_size = std::uint64_t{1} << 40;

std::vector<std::size_t> parse_sizes(const Entry& entry) {
  if (entry.words.size() == 1 && entry.words[0].is("null")) return {};
  if (entry.words.empty() || entry.words.size() > 3) {
    throw LineError(entry.key.line, fmt::format("{} takes up to three sizes", entry.key.text));
  }
  std::vector<std::size_t> sizes;
  for (const Word& word : entry.words) sizes.push_back(word.count(0, max_work_size));
  return sizes;
}

void add_argument(const Entry& entry, KernelTest& test) {
  TestArgument argument = parse_argument(entry);
  test.parameters.resize(std::max(test.parameters.size(), argument.index + 1));
  KernelParameter& parameter = test.parameters[argument.index];
  auto& slot = entry.key.is("arg_in") ? parameter.in : parameter.out;
  if (slot) {
    throw LineError(argument.line, fmt::format("{} {} is already given on line {}", entry.key.text,
                                               argument.index, slot->line));
  }
  slot = std::move(argument);
  if (!parameter.in || !parameter.out) return;
  const TestArgument& in = *parameter.in;
  const TestArgument& out = *parameter.out;
  if (in.kind != out.kind || in.bytes() != out.bytes() || in.image.width != out.image.width ||
      in.image.height != out.image.height || in.image.kind != out.image.kind ||
      in.fill == TestArgument::Fill::null) {
    throw LineError(entry.key.line, fmt::format("arg_in and arg_out {} must be buffers or images "
                                                "of one size, and not NULL",
                                                in.index));
  }
}

void fit_to_dimensions(KernelTest& test) {
  test.global.resize(test.dimensions);
  if (!test.local.empty()) test.local.resize(test.dimensions);
  if (!test.offset.empty()) test.offset.resize(test.dimensions);
  if (std::ranges::count(test.global, 0) + std::ranges::count(test.local, 0) > 0) {
    throw LineError(test.line, fmt::format("global_size and local_size need a size above 0 for "
                                           "each of the {} dimensions",
                                           test.dimensions));
  }
}

}  // namespace

bool read_launch_key(const Entry& entry, KernelTest& test) {
  const Word& key = entry.key;
  if (key.is("name")) {
    test.name = entry.text();
  } else if (key.is("kernel_name")) {
    test.kernel = entry.words.empty() ? "" : entry.only_word().text;
  } else if (key.is("expect_test_fail")) {
    test.must_differ = entry.only_word().flag();
  } else if (key.is("dimensions")) {
    test.dimensions = entry.only_word().count(1, 3);
  } else if (key.is("global_size")) {
    test.global = parse_sizes(entry);
  } else if (key.is("local_size")) {
    test.local = parse_sizes(entry);
  } else if (key.is("global_offset")) {
    test.offset = parse_sizes(entry);
  } else {
    return false;
  }
  return true;
}

LineError unknown_key(const Entry& entry, std::vector<std::string> own) {
  own.insert(own.end(), {"name", "kernel_name", "expect_test_fail", "dimensions", "global_size",
                         "local_size", "global_offset"});
  return {entry.key.line, fmt::format("this section has no key {}{}", cited(entry.key.text),
                                      did_you_mean(entry.key.text.substr(0, 64), own))};
}

KernelTest parse_kernel_test(const Section& section, KernelTest defaults) {
  KernelTest test = std::move(defaults);
  test.line = section.name.line;
  test.name.clear();
  for (const Entry& entry : section.entries) {
    if (entry.key.is("arg_in") || entry.key.is("arg_out")) {
      add_argument(entry, test);
    } else if (!read_launch_key(entry, test)) {
      throw unknown_key(entry, {"arg_in", "arg_out"});
    }
  }
  if (test.kernel.empty()) throw LineError(test.line, "the test has no kernel_name");
  for (std::size_t index = 0; index < test.parameters.size(); ++index) {
    if (!test.parameters[index].in && !test.parameters[index].out) {
      throw LineError(test.line, fmt::format("the test gives no argument {}", index));
    }
  }
  fit_to_dimensions(test);
  return test;
}

}  // namespace clbench::workloads::piglit
