// Python's unittest and Catch2 leave no sign that they stopped at a failure, so that is known only
// from the flags that they were given.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <optional>
#include "harness/run/suites/formats.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

/// A flag that stops a runner, and after how many failures.
struct StopFlag {
  std::string_view name;
  std::size_t failures = 1;
};

/// Short flags mean other things to other programs, so each counts only beside its runner's words.
std::optional<StopFlag> stop_flag_in(std::string_view command) {
  const std::vector<std::string_view> words = split(command, " \t=");
  const auto has_junit_reporter = [](std::string_view flag, std::string_view value) {
    return (flag == "-r" || flag == "--reporter") && boost::istarts_with(value, "junit");
  };
  const bool is_catch2 = std::ranges::adjacent_find(words, has_junit_reporter) != words.end();
  bool is_unittest = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    is_unittest |= word == "unittest" || word == "xmlrunner";
    if (word == "--failfast" || (is_unittest && word == "-f")) return StopFlag{word};
    if (is_catch2 && (word == "-a" || word == "--abort")) return StopFlag{word};
    if (is_catch2 && (word == "-x" || word == "--abortx") && i + 1 < words.size()) {
      StopFlag flag{word};
      std::from_chars(words[i + 1].data(), words[i + 1].data() + words[i + 1].size(),
                      flag.failures);
      return flag;
    }
  }
  return {};
}

}  // namespace

bool has_stop_flag(const std::vector<std::string>& argv) {
  return stop_flag_in(fmt::format("{}", fmt::join(argv, " "))).has_value();
}

void read_stop_flags(const std::vector<std::string>& argv, TestList& list) {
  const std::string line = fmt::format("{}", fmt::join(argv, " "));
  for (const std::string_view command : split(line, ";&|\n")) {
    const auto flag = stop_flag_in(command);
    if (flag && list.failed_checks >= std::max<std::size_t>(flag->failures, 1))
      list.note_unfinished(fmt::format("{} stopped it at a failure", flag->name));
  }
}

}  // namespace clbench::suites
