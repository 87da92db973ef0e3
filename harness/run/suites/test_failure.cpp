#include "harness/run/suites/test_failure.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <span>
#include "results/signature/last_words.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

/// Returns the word as the name of an OpenCL error, or "". pyopencl leaves out the CL_ prefix.
std::string as_opencl_error(std::string_view word, bool may_lack_prefix) {
  if (word.starts_with("CL_")) {
    word.remove_prefix(3);
  } else if (!may_lack_prefix) {
    return {};
  }
  const auto endings = {"_FAILURE",       "_NOT_AVAILABLE",   "_NOT_FOUND", "_NOT_FOUND_KHR",
                        "_NOT_SUPPORTED", "_MISMATCH",        "_OVERLAP",   "_EXCEEDED",
                        "_IN_WAIT_LIST",  "_PARTITION_FAILED"};
  const bool is_error =
      word.starts_with("INVALID_") || word.starts_with("OUT_OF_") ||
      word.starts_with("MISALIGNED_") ||
      std::ranges::any_of(endings, [&](const char* ending) { return word.ends_with(ending); });
  return is_error ? "CL_" + std::string(word) : "";
}

bool is_opencl_call(std::string_view word) {
  return word.size() > 3 && word.starts_with("cl") &&
         std::isupper(static_cast<unsigned char>(word[2])) != 0;
}

void find_opencl_error(const std::vector<std::string_view>& lines, Failure& failure) {
  for (const std::string_view line : lines) {
    const auto words = identifiers_in(line);
    const auto call = std::ranges::find_if(words, is_opencl_call);
    for (const std::string_view word : words) {
      failure.api_error = as_opencl_error(word, call != words.end());
      if (failure.api_error.empty()) continue;
      if (call != words.end()) failure.activity.call = *call;
      return;
    }
  }
}

/// A line gives a cause unless it is a bare place in a source file, or only says "Failed".
bool gives_cause(std::string_view line) {
  line = trimmed(line);
  const bool is_place = line.find(' ') == std::string_view::npos &&
                        line.find(':') != std::string_view::npos &&
                        std::isdigit(static_cast<unsigned char>(line.back())) != 0;
  return !line.empty() && !is_place && line != "Failed" && line != "FAILED:";
}

/// Returns the first line that gives a cause. One that ends in a colon is joined to the next.
std::string cause_in(std::span<const std::string_view> lines) {
  const auto first = std::ranges::find_if(lines, gives_cause);
  if (first == lines.end()) return {};
  std::string cause(trimmed(*first));
  const auto second = std::find_if(first + 1, lines.end(), gives_cause);
  if (cause.ends_with(':') && second != lines.end()) cause.append(" ").append(trimmed(*second));
  return cause.substr(0, 400);
}

/// Returns the cause in what a test printed: the first line about an error, or else the last line.
std::string printed_cause(std::span<const std::string_view> lines) {
  const auto complaint = std::ranges::find_if(lines, [](std::string_view line) {
    return boost::icontains(line, "error") || boost::icontains(line, "fail");
  });
  if (complaint != lines.end()) return cause_in({complaint, lines.end()});
  const auto last = std::find_if(lines.rbegin(), lines.rend(), gives_cause);
  return last == lines.rend() ? "" : cause_in({&*last, 1});
}

}  // namespace

Failure failure_of(const ReportedTest& test) {
  Failure failure{.status = test.status, .activity = {Phase::command}, .test = test.name};
  std::vector<std::string_view> lines = split(test.message, "\r\n");
  const std::vector<std::string_view> printed = split(test.output, "\r\n");
  failure.detail = cause_in(lines);
  if (test.status == Status::skip) return failure;
  if (failure.detail.empty()) failure.detail = printed_cause(printed);
  if (failure.detail.empty()) failure.detail = "the suite says that it failed";
  const bool repeats = test.output.find(failure.detail) != std::string::npos && lines.size() <= 1;
  failure.output = trimmed(repeats ? test.output : test.message + '\n' + test.output);
  lines.insert(lines.end(), printed.begin(), printed.end());
  find_opencl_error(lines, failure);
  for (const std::string_view line : lines) {
    if (signatures::is_compiler_error(trimmed(line)))
      failure.build_log.append(trimmed(line)).push_back('\n');
  }
  return failure;
}

}  // namespace clbench::suites
