#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "results/names.hpp"
#include "results/report/export/export.hpp"
#include "results/report/format.hpp"
#include "results/report/views/evidence.hpp"
#include "results/report/views/wording.hpp"
#include "support/text.hpp"

namespace clbench::report {
namespace {

/// XML has no way to write most control characters, U+FFFE or U+FFFF.
std::string xml_text(std::string_view text) {
  std::string safe = printable(text);
  for (const char* forbidden : {"\uFFFE", "\uFFFF"}) {
    for (std::size_t at = 0; (at = safe.find(forbidden, at)) != std::string::npos;) {
      safe.replace(at, 3, "\uFFFD");
    }
  }
  return safe;
}

void set_text(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = xml_text(text).c_str();
}

class JunitWriter {
 public:
  explicit JunitWriter(const Run& run) : run_(run), root_(xml_.append_child("testsuites")) {
    set_text(root_, "name", "clbench " + run_title(run));
    start_counts(root_);
    // The common schema has it only on a suite.
    root_.remove_attribute("skipped");
  }

  void add(const JudgedResult& row) {
    const Result& result = row.result;
    pugi::xml_node test =
        add_case(result.case_id, result.target->driver.name, result.target->device);
    test.append_attribute("time") =
        fmt::format("{:.9f}", median_ns(result).value_or(0) / 1e9).c_str();
    std::string message = result.detail;
    if (row.signature) message = fmt::format("{} [{}]", row.signature->title, row.signature->id);
    if (row.expected) {
      add_outcome(
          test, "skipped", "skipped",
          fmt::format("expected: {} {} {}", message, row.expected->reason, row.expected->link));
    } else if (result.status == Status::skip) {
      add_outcome(test, "skipped", "skipped", message);
    } else if (result.status == Status::unchecked) {
      add_outcome(test, "skipped", "skipped", "unchecked: " + message);
    } else if (is_failure(result.status)) {
      pugi::xml_node outcome = signatures::has_signature(result.status)
                                   ? add_outcome(test, "failure", "failures", message)
                                   : add_outcome(test, "error", "errors", message);
      set_text(outcome, "type", name_of(result.status));
      outcome.text() = xml_text(evidence_of(row)).c_str();
    } else if (!message.empty()) {
      test.append_child("system-out").text() = xml_text(message).c_str();
    }
  }

  void add(const MissingResult& one) {
    const std::string message =
        "no result: " +
        (one.failed_program.empty() ? run_state(run_) : one.failed_program + " failed");
    set_text(add_outcome(add_case(one.case_id, one.driver, one.device), "error", "errors", message),
             "type", "missing");
  }

  void write(std::ostream& out) const { xml_.save(out, "  "); }

 private:
  static std::string evidence_of(const JudgedResult& row) {
    const Result& result = row.result;
    if (result.failures.empty()) return result.detail;
    Document document = evidence_document(result.failures.front());
    document.block(result.command, "To run it again");
    std::ostringstream text;
    text << fmt::format("Failed in {} of {} attempts.\n", result.failures.size(), result.attempts);
    document.print(text, "text", false);
    return text.str();
  }

  static void start_counts(pugi::xml_node node) {
    for (const char* name : {"tests", "failures", "errors", "skipped"})
      node.append_attribute(name) = 0;
  }

  void count(pugi::xml_node test, const char* name) {
    for (pugi::xml_node node : {test.parent(), root_}) {
      node.attribute(name) = node.attribute(name).as_int() + 1;
    }
  }

  pugi::xml_node add_case(const std::string& case_id, const std::string& driver,
                          const Device& device) {
    const std::string name = xml_text(fmt::format("{} {} {}", driver, device.type, device.index));
    pugi::xml_node suite = root_.find_child_by_attribute("name", name.c_str());
    if (suite.empty()) {
      suite = root_.append_child("testsuite");
      set_text(suite, "name", name);
      start_counts(suite);
      set_text(suite, "timestamp", iso_moment(run_.started));
      set_text(suite, "hostname", run_.host.name);
      pugi::xml_node property = suite.append_child("properties").append_child("property");
      set_text(property, "name", "device");
      set_text(property, "value", device.name);
    }
    pugi::xml_node test = suite.append_child("testcase");
    set_text(test, "classname", name);
    set_text(test, "name", case_id);
    count(test, "tests");
    return test;
  }

  pugi::xml_node add_outcome(pugi::xml_node test, const char* element, const char* counter,
                             std::string_view message) {
    count(test, counter);
    pugi::xml_node outcome = test.append_child(element);
    set_text(outcome, "message", trimmed(message));
    return outcome;
  }

  const Run& run_;
  pugi::xml_document xml_;
  pugi::xml_node root_;
};

}  // namespace

void write_junit(std::ostream& out, const RunSummary& summary) {
  JunitWriter writer(summary.run);
  for (const JudgedResult& row : summary.results) writer.add(row);
  for (const MissingResult& one : summary.missing) writer.add(one);
  writer.write(out);
}

}  // namespace clbench::report
