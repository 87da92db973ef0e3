#include "harness/run/suites/formats.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include "support/json.hpp"
#include "support/text.hpp"

namespace clbench::suites {
namespace {

/// The harness of OpenCL-CTS prints "NAME..." before each test, and the name with a verdict after
/// it.
std::vector<ReportedTest> printed_tests(std::string_view text) {
  const std::map<std::string_view, Status> verdicts{
      {" passed", Status::pass}, {" FAILED", Status::wrong}, {" test not supported", Status::skip}};
  std::vector<ReportedTest> tests;
  std::map<std::string_view, const char*> begun;
  for (const std::string_view line : split(text, "\r\n")) {
    const std::string_view name = line.substr(0, line.find(' '));
    if (name == line && line.ends_with("...")) begun[line.substr(0, line.size() - 3)] = line.end();
    const auto start = begun.find(name);
    const auto verdict = verdicts.find(line.substr(name.size()));
    if (start == begun.end() || verdict == verdicts.end()) continue;
    ReportedTest& test = tests.emplace_back(ReportedTest{std::string(name), verdict->second});
    if (test.status == Status::wrong) test.output = {start->second, line.begin()};
    begun.erase(start);
  }
  return tests;
}

/// Some programs of OpenCL-CTS exit with the number of tests that failed, and the others with 1.
void note_cts_exit_status(TestList& list) {
  list.is_suite = true;
  list.failure_exits.insert(
      static_cast<int>(std::ranges::count(list.tests, Status::wrong, &ReportedTest::status)));
}

}  // namespace

bool read_cts_json(std::string_view text, const std::string& source, TestList& list) {
  const std::map<std::string, Status> verdicts{
      {"pass", Status::pass}, {"fail", Status::wrong}, {"skip", Status::skip}};
  std::string section;
  std::string name;
  bool has_command = false;
  TestList found;
  // Nothing is built but the list, so a cut file gives the tests before the cut.
  const auto on_event = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (static_cast<std::size_t>(depth) > max_nesting)
      throw std::length_error(fmt::format("it is nested over {} deep", max_nesting));
    if (event == Json::parse_event_t::key) (depth == 1 ? section : name) = value.get<std::string>();
    has_command |= section == "cmd";
    if (event != Json::parse_event_t::value) return true;
    if (depth != 2 || section != "results") return false;
    if (const auto verdict = verdicts.find(value.is_string() ? value.get<std::string>() : "");
        verdict != verdicts.end()) {
      found.add({name, verdict->second});
    } else {
      found.note_damage(
          fmt::format("{}: the result of '{}' is not pass, fail or skip", source, name));
    }
    return false;
  };
  try {
    const Json rest = Json::parse(text, on_event);
    if (!rest.contains("results") || !rest["results"].is_object() ||
        (!has_command && found.tests.empty()))
      return false;
  } catch (const std::exception& error) {
    found.note_damage(fmt::format("{} is damaged: {:.300}", source, printable_line(error.what())));
  }
  for (ReportedTest& test : found.tests) list.add(std::move(test));
  list.note_damage(found.damage);
  note_cts_exit_status(list);
  return true;
}

void read_cts_output(std::string_view text, TestList& list) {
  if (text.find("Compute Device Name = ") == std::string_view::npos) return;
  std::map<std::pair<std::string, Status>, std::size_t> in_file;
  for (std::size_t i = 0; i < list.tests.size(); ++i)
    in_file[{list.tests[i].name, list.tests[i].status}] = i;
  TestList printed;
  for (ReportedTest& test : printed_tests(text)) printed.add(std::move(test));
  for (ReportedTest& test : printed.tests) {
    if (const auto row = in_file.extract({test.name, test.status})) {
      list.tests[row.mapped()].output = std::move(test.output);
    } else {
      list.add(std::move(test));
    }
  }
  if (!list.tests.empty()) note_cts_exit_status(list);
}

}  // namespace clbench::suites
