#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "workloads/piglit/arguments.hpp"

namespace clbench::workloads::piglit {

/// What a file says of one parameter of a kernel. At least one of the two is there.
struct KernelParameter {
  std::optional<TestArgument> in;
  std::optional<TestArgument> out;

  const TestArgument& either() const { return in ? *in : *out; }
};

/// A `[test]`, with the defaults of `[config]` applied.
struct KernelTest {
  std::size_t line = 0;
  std::string name;
  std::string kernel;
  bool must_differ = false;  ///< `expect_test_fail`
  std::size_t dimensions = 1;
  std::vector<std::size_t> global{1};
  std::vector<std::size_t> local;
  std::vector<std::size_t> offset;
  std::vector<KernelParameter> parameters;
};

struct Requirements {
  int least_c_version = 0;
  std::vector<std::string> device_extensions;
  std::vector<std::string> device_features;
  std::vector<std::string> platform_extensions;
  std::string device_regex;
  std::string platform_regex;
  bool images = false;
};

/// A file in piglit's program-test format.
struct ProgramTest {
  Program program;
  Requirements needs;
  std::vector<KernelTest> tests;
  std::vector<std::string> prints;
  bool timed = false;
};

/// `file` names `text` in messages, tells `.program_test` from OpenCL C, and locates the files
/// that it refers to. Throws InputError, with the file and the line.
ProgramTest parse_program_test(std::string_view text, const std::filesystem::path& file);

/// Whether the POSIX extended `regex` matches a part of `text`; empty if it is not a valid one.
std::optional<bool> regex_finds(const std::string& regex, const std::string& text);

}  // namespace clbench::workloads::piglit
