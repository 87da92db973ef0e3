#include "harness/judge/validate/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>

#include "results/report/format.hpp"
#include "support/json.hpp"

namespace clbench::validate {
namespace {

using report::Tone;

const char* severity_of(const Finding& finding) { return finding.is_error ? "error" : "warning"; }

std::string rule_text(const Finding& finding) {
  return fmt::format("{} (OpenCL API specification, {})", finding.rule, finding.section);
}

void add_occurrence(report::Document& document, std::string_view label, const Occurrence& one) {
  document.line(fmt::format("  {:<6}{}", label, place_text(one.place)));
  document.line(fmt::format("        {}  {}", one.number, report::abridged(one.text, 200)),
                Tone::faint);
}

void add_finding(report::Document& document, const Finding& finding) {
  document.line(
      {{fmt::format("{}: ", severity_of(finding)), finding.is_error ? Tone::bad : Tone::warning},
       finding.message,
       finding.count > 1 && finding.kind != "leak" ? fmt::format(" ({} times)", finding.count) : "",
       {fmt::format(" [{} {}]", finding.kind, finding.signature), Tone::faint}});
  add_occurrence(document, "at", finding.call);
  if (finding.other) add_occurrence(document, "with", *finding.other);
  document.line("  rule  " + rule_text(finding));
  document.line("  mend  " + finding.mend);
  document.line("");
}

/// Leaks are many and alike, so each place gets a row.
void add_leaks(report::Document& document, const std::vector<const Finding*>& leaks) {
  if (leaks.empty()) return;
  document.line(
      {{"warning: ", Tone::warning}, "objects that are never released", {" [leak]", Tone::faint}});
  for (const Finding* leak : leaks)
    document.line({fmt::format("  {:>5}  {} at {}", leak->count, leak->call.function,
                               place_text(leak->call.place)),
                   {fmt::format(" [{}]", leak->signature), Tone::faint}});
  document.line("  mend  " + leaks.front()->mend);
  document.line("");
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json occurrence_json(const Occurrence& one) {
  const Place& place = one.place;
  return {{"call", text_or_null(one.function)},
          {"call_number", one.number},
          {"call_text", one.text},
          {"place", place_text(place)},
          {"file", text_or_null(place.file)},
          {"line", place.line == 0 ? Json() : Json(place.line)},
          {"function", text_or_null(place.function)},
          {"library", text_or_null(place.library)}};
}

std::string uri_of(const std::filesystem::path& file) {
  const std::filesystem::path relative = file.lexically_relative(std::filesystem::current_path());
  const bool is_inside = !relative.empty() && *relative.begin() != "..";
  std::string uri = is_inside || file.is_relative() ? "" : "file://";
  for (const char letter : (is_inside ? relative : file).string()) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain =
        byte < 128 && (std::isalnum(byte) != 0 ||
                       std::string_view("/-._~").find(letter) != std::string_view::npos);
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Json sarif_location(const Occurrence& one) {
  const Place& place = one.place;
  Json location{{"message", {{"text", one.text}}}};
  if (!place.library.empty())
    location["physicalLocation"]["artifactLocation"]["uri"] =
        uri_of(place.line == 0 ? place.library : place.file);
  if (place.line != 0) location["physicalLocation"]["region"]["startLine"] = place.line;
  if (!place.function.empty())
    location["logicalLocations"] =
        Json::array({{{"fullyQualifiedName", place.function}, {"kind", "function"}}});
  return location;
}

}  // namespace

std::string finding_line(const Finding& finding) {
  return fmt::format("{} (at {}{})", finding.message, place_text(finding.call.place),
                     finding.other ? "; with " + place_text(finding.other->place) : "");
}

report::Document validation_document(const Validation& validation) {
  report::Document document;
  std::vector<const Finding*> leaks;
  std::size_t errors = 0, warnings = 0, accepted = 0;
  for (const Finding& finding : validation.findings) {
    ++(finding.accepted_by ? accepted : finding.is_error ? errors : warnings);
    if (finding.accepted_by) continue;
    finding.kind == "leak" ? leaks.push_back(&finding) : add_finding(document, finding);
  }
  add_leaks(document, leaks);
  for (const std::string& note : validation.notes) document.line(note, Tone::warning);
  if (!validation.program_end.empty())
    document.line("The program failed: " + validation.program_end);
  document.line(
      fmt::format("{} and {} in {}{}.", report::counted(errors, "error"),
                  report::counted(warnings, "warning"), report::counted(validation.calls, "call"),
                  accepted == 0 ? "" : fmt::format(", and {} that [[expect]] accepts", accepted)),
      errors == 0 ? Tone::good : Tone::bad);
  return document;
}

std::string validation_json(const Validation& validation) {
  Json findings = Json::array();
  for (const Finding& finding : validation.findings) {
    Json one = occurrence_json(finding.call);
    one.update({{"kind", finding.kind},
                {"severity", severity_of(finding)},
                {"message", finding.message},
                {"other", finding.other ? occurrence_json(*finding.other) : Json()},
                {"rule", finding.rule},
                {"section", finding.section},
                {"mend", finding.mend},
                {"count", finding.count},
                {"signature", finding.signature},
                {"expected", finding.accepted_by.has_value()}});
    findings.push_back(std::move(one));
  }
  return printed_json({{"findings", findings},
                       {"calls", validation.calls},
                       {"calls_left_out", validation.calls_left_out},
                       {"program_failure", text_or_null(validation.program_end)},
                       {"notes", validation.notes}});
}

std::string validation_sarif(const Validation& validation) {
  Json rules = Json::array(), results = Json::array(), notes = Json::array();
  std::set<std::string> kinds;
  for (const Finding& finding : validation.findings) {
    if (kinds.insert(finding.kind).second)
      rules.push_back({{"id", finding.kind},
                       {"shortDescription", {{"text", finding.rule}}},
                       {"help", {{"text", finding.mend}}}});
    Json result{
        {"ruleId", finding.kind},
        {"level", severity_of(finding)},
        {"message",
         {{"text", fmt::format("{}. {} {}", finding.message, rule_text(finding), finding.mend)}}},
        {"locations", Json::array({sarif_location(finding.call)})},
        {"occurrenceCount", finding.count},
        {"partialFingerprints", {{"clbench/v1", finding.signature}}}};
    if (finding.other) result["relatedLocations"] = Json::array({sarif_location(*finding.other)});
    if (finding.accepted_by)
      result["suppressions"] =
          Json::array({{{"kind", "external"}, {"justification", finding.accepted_by->reason}}});
    results.push_back(std::move(result));
  }
  for (const std::string& note : validation.notes) notes.push_back({{"message", {{"text", note}}}});
  const Json run{
      {"tool", {{"driver", {{"name", "clbench"}, {"version", CLBENCH_VERSION}, {"rules", rules}}}}},
      {"invocations",
       Json::array({{{"executionSuccessful", true}, {"toolExecutionNotifications", notes}}})},
      {"results", results}};
  return printed_json({{"version", "2.1.0"}, {"runs", Json::array({run})}});
}

}  // namespace clbench::validate
