// Test runners leave some facts out of their results files, and only print them.

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>
#include "harness/run/suites/formats.hpp"
#include "results/signature/wrapped_output.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

bool has_text(std::string_view line, std::string_view part) {
  return line.find(part) != std::string_view::npos;
}

/// Returns the number that follows `marker` in the line, or -1.
int number_after(std::string_view line, std::string_view marker) {
  int number = -1;
  if (const std::size_t at = line.find(marker); at != std::string_view::npos)
    std::from_chars(line.data() + at + marker.size(), line.data() + line.size(), number);
  return number;
}

/// pytest prints a line such as "!!! stopping after 1 failures !!!" when it leaves tests unrun.
void read_pytest_stop(PrintedLines lines, TestList& list) {
  for (const std::string_view line : lines) {
    const std::size_t start = line.find_first_not_of('!');
    if (start == 0 || start == std::string_view::npos || !line.ends_with('!')) continue;
    const auto cause = trimmed(line.substr(start, line.find_last_not_of('!') + 1 - start));
    if (cause.starts_with("stopping after ") || has_text(cause, "Interrupt") ||
        has_text(cause, "Exit: "))
      list.unfinished = fmt::format("pytest stopped early ({})", cause.substr(0, 200));
  }
}

/// Before version 1.13, GoogleTest's XML omits a failure in SetUpTestSuite or TearDownTestSuite.
void read_gtest_suite_failures(PrintedLines lines, TestList& list) {
  constexpr std::string_view failed = "[  FAILED  ] ";
  constexpr std::string_view of_suite = ": SetUpTestSuite or TearDownTestSuite";
  std::map<std::string_view, std::string> text_between_tests;
  std::string_view suite;
  bool in_test = false;
  for (const std::string_view line : lines) {
    if (line.starts_with("[----------] ")) {
      const std::size_t from = line.find(" from ");
      suite = from == std::string_view::npos ? "" : line.substr(from + 6);
      suite = suite.substr(0, suite.find(','));
    } else if (line.starts_with(failed) && line.ends_with(of_suite)) {
      const auto name = line.substr(failed.size(), line.size() - failed.size() - of_suite.size());
      if (std::ranges::count(list.group_failures, name, &ReportedTest::name) == 0)
        list.add_group_failure({std::string(name), Status::wrong, "", text_between_tests[name]});
    } else if (line.starts_with("[ RUN      ] ")) {
      in_test = true;
    } else if (has_text(line, "[       OK ] ") || has_text(line, failed) ||
               has_text(line, "[  SKIPPED ] ")) {
      in_test = false;
    } else if (!in_test && !line.ends_with(": Failure") && line != "Failed") {
      text_between_tests[suite].append(line).push_back('\n');
    }
  }
}

/// CTest counts its tests in lines such as "2/13 Test #2: name ...", and may stop at a failure.
void read_ctest_progress(PrintedLines lines, TestList& list) {
  const auto last = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
    const auto words = split(line.substr(0, 40), " ");
    return words.size() > 2 && has_text(words[0], "/") && words[1] == "Test" &&
           words[2].starts_with('#');
  });
  if (last == lines.rend()) return;
  const int done = number_after(trimmed(*last), "");
  if (const int planned = number_after(*last, "/"); done < planned)
    list.note_unfinished(fmt::format("CTest stopped after {} of {} tests", done, planned));
}

/// CTest ends with lines such as "2 - name (SEGFAULT)". Its XML may give no reason, as in version
/// 3.25. When the results are the tests' own files, a test that died has written none.
void read_ctest_failures(PrintedLines lines, TestList& list) {
  const auto heading = std::ranges::find(lines, "The following tests FAILED:");
  if (heading == lines.end()) return;
  list.failure_exits.insert(ctest_failure_exit);
  std::unordered_map<std::string, std::size_t> rows;
  for (std::size_t i = 0; i < list.tests.size(); ++i) rows.emplace(list.tests[i].name, i);
  for (const std::string_view line : PrintedLines(heading + 1, lines.end())) {
    const std::size_t dash = line.find(" - ");
    const std::size_t open = line.rfind(" (");
    if (!line.starts_with('\t') || open == std::string_view::npos || dash >= open ||
        open - dash < 3)
      break;
    const std::string name = fmt::format("{0}/{0}", line.substr(dash + 3, open - dash - 3));
    const std::string reason(line.substr(open + 2, line.find(')', open) - open - 2));
    const Status status = ctest_status(reason);
    const auto row = rows.find(name);
    if (status == Status::wrong) continue;
    if (row == rows.end()) {
      list.add_group_failure({name.substr(0, name.size() / 2), status, reason});
    } else if (ReportedTest& test = list.tests[row->second]; test.status == Status::wrong) {
      test.status = status;
      test.message = reason;
    }
  }
}

/// Meson prints "2/4 name  TIMEOUT  1.01s  killed by signal 15 SIGTERM" for each test. Its XML has
/// a timeout as a pass and a crash as a bare failure, and does not show that --maxfail stopped it.
void read_meson_progress(PrintedLines lines, TestList& list) {
  if (std::ranges::none_of(lines,
                           [](auto line) { return line.starts_with("Full log written to "); }))
    return;
  std::unordered_map<std::string_view, ReportedTest*> rows;
  for (ReportedTest& test : list.tests)
    rows.emplace(std::string_view(test.name).substr(test.name.find('/') + 1), &test);
  constexpr std::array verdicts{" OK ",           " FAIL ",           " SKIP ",  " TIMEOUT ",
                                " EXPECTEDFAIL ", " UNEXPECTEDPASS ", " ERROR ", " INTERRUPT "};
  std::set<int> done;  // Tests end in any order, and the summary lists the failed ones again.
  int planned = 0;
  int failed = 0;
  for (const std::string_view printed : lines) {
    const std::string_view line = trimmed(printed);
    const std::string_view count = line.substr(0, line.find(' '));
    const int number = number_after(count, "");
    if (number < 1 || number_after(count, "/") < number) continue;
    // With --verbose, the tests' starts and their own output stand among these lines.
    const auto is_in_line = [&](std::string_view verdict) { return has_text(line, verdict); };
    if (std::ranges::none_of(verdicts, is_in_line) || !done.insert(number).second) continue;
    planned = number_after(count, "/");
    const std::size_t timeout = line.find(" TIMEOUT ", count.size());
    const std::size_t end = std::min(timeout, line.find(" FAIL ", count.size()));
    if (end == std::string_view::npos) continue;
    ++failed;
    const auto row = rows.find(trimmed(line.substr(count.size(), end - count.size())));
    if (row == rows.end()) continue;
    if (end == timeout) {
      row->second->status = Status::timeout;
      row->second->message = "Timeout";
    } else if (has_text(line, "killed by signal ")) {
      row->second->status = Status::crash;
      row->second->message = line.substr(line.rfind(' ') + 1);
    }
  }
  list.failure_exits.insert(failed);
  if (std::ssize(done) < planned)
    list.note_unfinished(fmt::format("Meson stopped after {} of {} tests", done.size(), planned));
}

/// prove exits with 1 whatever happened to its scripts, and says in its summary how each ended:
/// "a.t (Wstat: 768 (exited 3) Tests: 1 Failed: 0)".
void read_prove_summary(PrintedLines lines, TestList& list) {
  for (const std::string_view line : lines) {
    if (line == "Result: NOTESTS") list.is_suite = true;
    const int wait_status = number_after(line, "(Wstat: ");
    const int failed = number_after(line, " Failed: ");
    const bool explained =
        failed > 0 && (wait_status == 256 || wait_status == std::min(failed, 254) * 256);
    if ((wait_status > 0 && !explained) || line.starts_with("  Parse errors: "))
      list.note_unfinished(fmt::format("prove says: {}", trimmed(line.substr(0, 200))));
  }
}

}  // namespace

Status ctest_status(std::string_view reason) {
  if (reason == "Timeout") return Status::timeout;
  for (const char* absent :
       {"Not Run", "BAD_COMMAND", "Unable to find executable", "Required Files Missing"}) {
    if (reason == absent) return Status::error;
  }
  for (const char* death : {"SEGFAULT", "ILLEGAL", "NUMERICAL", "Bus error", "Child aborted",
                            "Subprocess aborted", "Subprocess killed", "Subprocess terminated",
                            "INTERRUPT", "OTHER_FAULT", "SIGTRAP", "SIGSYS", "SIGPIPE"}) {
    if (reason == death) return Status::crash;
  }
  return Status::wrong;
}

void read_printed(std::string_view output, TestList& list) {
  const std::string text = signatures::without_colours(output);
  read_cts_output(text, list);
  // A suite may print the same tests that it writes to a file.
  if (list.tests.empty()) read_tap(text, "the TAP that it printed", list);
  const std::vector<std::string_view> lines = split(text, "\r\n");
  read_prove_summary(lines, list);
  if (!list.is_suite) return;
  read_pytest_stop(lines, list);
  read_gtest_suite_failures(lines, list);
  read_ctest_progress(lines, list);
  read_ctest_failures(lines, list);
  read_meson_progress(lines, list);
  read_printed_reruns(lines, list);
}

}  // namespace clbench::suites
