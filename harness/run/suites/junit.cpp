#include "harness/run/suites/formats.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <iterator>
#include <pugixml.hpp>
#include <unordered_map>
#include <utility>
#include "results/names.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

constexpr int pytest_no_tests_exit = 5;
constexpr int catch2_failure_exit = 42;
constexpr int nextest_failure_exit = 100;
constexpr std::size_t largest_exit_status = 255;

bool is_element(const pugi::xml_node& node, std::string_view name) { return node.name() == name; }

std::string_view attribute_of(const pugi::xml_node& node, const char* name) {
  return node.attribute(name).value();
}

/// pytest lists the test's source too, in which an error's name says nothing. Its own lines start
/// with an E, and only those are kept.
std::string without_listing(std::string_view text) {
  std::string errors;
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with("E   ")) errors.append(trimmed(line.substr(1))).push_back('\n');
  }
  return errors.empty() ? std::string(text) : errors;
}

std::string text_of(const pugi::xml_node& node) {
  std::string text;
  for (const pugi::xml_node& piece : node.children()) text += piece.value();
  return text;
}

/// Surefire and nextest write the "flaky" elements for a test that passed when they ran it again.
pugi::xml_node failure_in(const pugi::xml_node& test) {
  for (const char* name : {"failure", "error", "flakyFailure", "flakyError"}) {
    if (const pugi::xml_node failure = test.child(name)) return failure;
  }
  return {};
}

/// GoogleTest writes the tests of a skipped environment as completed, with a start time of zero.
bool never_started(const pugi::xml_node& test) {
  const std::string_view time = attribute_of(test, "timestamp");
  return attribute_of(test, "result") == "completed" &&
         (time.starts_with("1970-01-01") || time.starts_with("1969-12-31"));
}

/// Catch2 writes both a skip and the failures of a test that is allowed to fail.
bool may_fail(const pugi::xml_node& test) {
  return attribute_of(test.child("skipped"), "message").find("!mayfail") != std::string_view::npos;
}

ReportedTest test_in(const pugi::xml_node& node) {
  const std::string group = node.attribute("classname").value();
  ReportedTest test{group + (group.empty() ? "" : "/") + node.attribute("name").value()};
  const std::string_view state = attribute_of(node, "status");
  const pugi::xml_node skipped = node.child("skipped");
  const std::string_view skip_reason = attribute_of(skipped, "message");
  const pugi::xml_node failure = failure_in(node);
  const bool failed = !failure.empty() || state == "fail" || state == "failed";
  if (failed && !may_fail(node)) {
    test.message = attribute_of(failure, "message");
    // pytest gives this message to a file that it could not import.
    test.status = test.message == "collection failure" ? Status::error : ctest_status(test.message);
    test.output = without_listing(text_of(failure));
    for (const char* stream : {"system-out", "system-err"})
      test.output += '\n' + text_of(node.child(stream));
  } else if (!skipped.empty() || state == "notrun" || state == "disabled") {
    // CTest writes a test whose program is missing as skipped.
    test.status = ctest_status(skip_reason) == Status::error ? Status::error : Status::skip;
    test.message = skip_reason.empty() ? text_of(skipped) : std::string(skip_reason);
  } else if (never_started(node)) {
    test = {test.name, Status::skip, "it was never started"};
  }
  return test;
}

class JunitReader : public pugi::xml_tree_walker {
 public:
  JunitReader(TestList& list, pugi::xml_node cut_short) : list_(list), cut_short_(cut_short) {}

  bool for_each(pugi::xml_node& node) override {
    if (static_cast<std::size_t>(depth()) > max_nesting) return false;
    if (is_element(node, "testsuite")) begin_suite(node);
    if (is_element(node, "testcase") && node != cut_short_) read_test(node);
    if (is_element(node, "failure") || is_element(node, "error")) read_failure(node);
    return true;
  }

  /// Tells the list by which exit statuses the file's writer reports its failures.
  void note_exit_statuses(const pugi::xml_node& root) const {
    if (is_pytest_) list_.no_test_exits.insert(pytest_no_tests_exit);
    if (is_pytest_ || attribute_of(root, "name") == "AllTests") return;
    if (!root.attribute("disabled").empty() &&
        !root.child("testcase").attribute("status").empty()) {
      list_.failure_exits.insert(ctest_failure_exit);
      return;
    }
    if (attribute_of(root, "name") == "nextest-run")
      list_.failure_exits.insert(nextest_failure_exit);
    // Many runners exit with the number of failures. Catch2 did until version 3.5.
    for (const std::size_t count : {failed_tests_, failure_elements_})
      list_.failure_exits.insert(static_cast<int>(std::min(count, largest_exit_status)));
    const pugi::xml_node properties = root.first_child().child("properties");
    if (!properties.find_child_by_attribute("name", "random-seed").empty())
      list_.failure_exits.insert(catch2_failure_exit);
  }

 private:
  void begin_suite(const pugi::xml_node& suite) {
    const auto entries = suite.children("testcase");
    const auto count = static_cast<std::size_t>(std::distance(entries.begin(), entries.end()));
    is_pytest_ = attribute_of(suite, "name") == "pytest";
    lists_reruns_ = suite.attribute("tests").as_ullong(count) < count;
    rows_.clear();
  }

  void read_failure(const pugi::xml_node& node) {
    const pugi::xml_node parent = node.parent();
    // A test may have very many failures, and its skip is looked for only once.
    if (parent != std::exchange(last_failed_, parent)) last_may_fail_ = may_fail(parent);
    if (last_may_fail_) return;
    ++failure_elements_;
    ++list_.failed_checks;
    if (!is_element(parent, "testsuite") && !is_element(parent, "testsuites")) return;
    list_.add_group_failure({parent.attribute("name").as_string("the suite"), Status::wrong,
                             node.attribute("message").value(), text_of(node)});
  }

  void read_test(const pugi::xml_node& node) {
    ReportedTest test = test_in(node);
    if (test.name.empty()) return read_nameless(node, std::move(test));
    const auto [row, is_new] = rows_.try_emplace(test.name, list_.tests.size());
    // pytest's names are unique. It lists a test again for each rerun, and if its teardown fails.
    const bool is_same_test =
        is_pytest_ || lists_reruns_ || test.message.starts_with("failed on teardown");
    if (is_new || !is_same_test || row->second >= list_.tests.size()) {
      if (is_failure(test.status)) ++failed_tests_;
      return list_.add(std::move(test));
    }
    ReportedTest& earlier = list_.tests[row->second];
    if (is_failure(earlier.status) && earlier.message != passed_on_rerun) return;
    // pytest writes the attempts before the last as if they had passed.
    if (test.status == Status::pass && is_pytest_ && lists_reruns_)
      test = {test.name, Status::wrong, passed_on_rerun};
    earlier = tidied(std::move(test));
  }

  /// GoogleTest gives no name to what happens outside a test, nor pytest to an interrupted test.
  void read_nameless(const pugi::xml_node& node, ReportedTest test) {
    if (is_failure(test.status)) {
      test.name = node.parent().attribute("name").as_string("the suite");
      list_.add_group_failure(std::move(test));
    } else if (node.attribute("name").empty()) {
      list_.note_unfinished("it stopped in the middle of a test");
    }
  }

  TestList& list_;
  pugi::xml_node cut_short_;
  pugi::xml_node last_failed_;
  bool last_may_fail_ = false;
  bool is_pytest_ = false;
  bool lists_reruns_ = false;  ///< whether the suite has more entries than it says it has tests
  std::unordered_map<std::string, std::size_t> rows_;  ///< where this suite's tests are in the list
  std::size_t failed_tests_ = 0;
  std::size_t failure_elements_ = 0;
};

/// Returns the test in which parsing stopped, whose failure may have been lost.
pugi::xml_node last_test_in(pugi::xml_node node) {
  while (!node.empty() && !is_element(node, "testcase")) node = node.last_child();
  return node;
}

}  // namespace

bool read_junit(std::string text, const std::string& source, TestList& list) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer_inplace(text.data(), text.size());
  const pugi::xml_node root = document.document_element();
  if (parsed && !is_element(root, "testsuites") && !is_element(root, "testsuite")) return false;
  if (!parsed)
    list.note_damage(
        fmt::format("{} is damaged at byte {}: {}", source, parsed.offset, parsed.description()));
  JunitReader reader(list, parsed ? pugi::xml_node() : last_test_in(document));
  if (!document.traverse(reader))
    list.note_damage(fmt::format("{} is nested over {} deep", source, max_nesting));
  reader.note_exit_statuses(root);
  list.is_suite = true;
  return true;
}

}  // namespace clbench::suites
