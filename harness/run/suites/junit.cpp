#include "harness/run/suites/formats.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <pugixml.hpp>
#include "support/text.hpp"

namespace clbench::suites {
namespace {

/// pytest lists the test's source too, in which an error's name says nothing. Its own lines start
/// with an E.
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

/// CTest runs each test as a process, and says how that ended.
Status failure_status(std::string_view message) {
  if (message == "Timeout") return Status::timeout;
  if (message == "collection failure") return Status::error;  // pytest could not import the file
  for (const char* death :
       {"SEGFAULT", "Subprocess aborted", "ILLEGAL", "NUMERICAL", "Bus error"}) {
    if (message == death) return Status::crash;
  }
  return Status::wrong;
}

ReportedTest test_in(const pugi::xml_node& node) {
  const std::string group = node.attribute("classname").value();
  ReportedTest test{group + (group.empty() ? "" : "/") + node.attribute("name").value()};
  const std::string_view state = node.attribute("status").value();
  const pugi::xml_node skipped = node.child("skipped");
  const std::string_view excuse = skipped.attribute("message").value();
  const pugi::xml_node failure =
      node.child("failure").empty() ? node.child("error") : node.child("failure");
  const bool failed = !failure.empty() || state == "fail" || state == "failed";
  if (failed && excuse.find("!mayfail") == std::string_view::npos) {
    test.message = failure.attribute("message").value();
    test.status = failure_status(test.message);
    test.output = without_listing(text_of(failure));
    for (const char* stream : {"system-out", "system-err"})
      test.output += '\n' + text_of(node.child(stream));
  } else if (!skipped.empty() || state == "notrun" || state == "disabled") {
    // CTest counts a test whose program is missing as skipped.
    test.status = excuse == "Unable to find executable" ? Status::error : Status::skip;
    test.message = excuse.empty() ? text_of(skipped) : std::string(excuse);
  }
  return test;
}

class JunitWalker : public pugi::xml_tree_walker {
 public:
  JunitWalker(TestList& list, pugi::xml_node cut_short) : list_(list), cut_short_(cut_short) {}

  bool for_each(pugi::xml_node& node) override {
    if (static_cast<std::size_t>(depth()) > max_nesting) return false;
    if (std::string_view(node.name()) != "testcase" || node == cut_short_) return true;
    ReportedTest test = test_in(node);
    // pytest lists a failed test again if its teardown fails too.
    const bool repeats = !list_.tests.empty() && list_.tests.back().name == test.name &&
                         list_.tests.back().status == Status::wrong &&
                         test.message.starts_with("failed on teardown");
    if (!repeats) list_.add(std::move(test));
    return true;
  }

 private:
  TestList& list_;
  pugi::xml_node cut_short_;
};

/// The test in which parsing stopped, whose failure may have been lost.
pugi::xml_node last_test_in(pugi::xml_node node) {
  while (!node.empty() && std::string_view(node.name()) != "testcase") node = node.last_child();
  return node;
}

}  // namespace

bool read_junit(std::string text, const std::string& source, TestList& list) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer_inplace(text.data(), text.size());
  const std::string_view root = document.document_element().name();
  if (parsed && root != "testsuites" && root != "testsuite") return false;
  if (!parsed)
    list.note_damage(
        fmt::format("{} is damaged at byte {}: {}", source, parsed.offset, parsed.description()));
  JunitWalker walker(list, parsed ? pugi::xml_node() : last_test_in(document));
  if (!document.traverse(walker))
    list.note_damage(fmt::format("{} is nested over {} deep", source, max_nesting));
  return true;
}

}  // namespace clbench::suites
