#include "harness/capture/program/calls_document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "harness/capture/recording/calls_case.hpp"
#include "harness/judge/model/model.hpp"
#include "plans/trace/text.hpp"
#include "results/report/format.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace clbench::recording {
namespace {

/// No such finding can come of the calls that calls::count_if_serial counts.
bool depends_on_timing(const model::Finding& finding) {
  using enum model::Mistake;
  constexpr std::array kinds{hazard, source_changed, used_while_mapped, unflushed};
  return std::ranges::count(kinds, finding.kind) != 0;
}

Json call_json(const trace::Trace& trace, const trace::Call& call, const std::string& name) {
  const trace::Site* site = call.site == 0 ? nullptr : &trace.sites[call.site - 1];
  return {{"trace", name},
          {"number", call.number},
          {"thread", call.thread},
          {"function", call.prototype().name},
          {"text", trace::call_text(call)},
          {"status", call.status ? Json(trace::status_text(*call.status)) : Json()},
          {"start_ns", call.start_ns},
          {"duration_ns", call.status ? Json(call.duration_ns) : Json()},
          {"module", site != nullptr ? Json(site->module) : Json()},
          {"address", site != nullptr ? Json(site->address) : Json()}};
}

}  // namespace

CallsSummary summarise_calls(const RecordingFile& recording) {
  CallsSummary summary;
  std::set<std::string> foreign;
  const bool has_snapshots = !recording.index().empty();
  bool may_hide = false;
  for (std::size_t index = 0; index < recording.trace_count(); ++index) {
    const trace::Trace trace = recording.trace(index);
    summary.calls += api_call_count(trace);
    summary.left_out += trace.calls_left_out;
    for (const trace::Call& call : trace.calls) {
      if (call.function == trace::Function::extension_call)
        foreign.insert(printable_line(call.args[0].data().text().substr(0, 80)));
    }
    if (trace.calls_left_out > 0)
      summary.warnings.push_back(
          fmt::format("The trace stops after call {}, for lack of room: {} did not fit. Raise "
                      "--max-size to keep them.",
                      trace.calls.empty() ? 0 : trace.calls.back().number,
                      report::counted(trace.calls_left_out, "later call")));
    if (!has_snapshots || may_hide) continue;
    const auto findings = model::analyse(trace);
    const auto race = std::ranges::find_if(findings, depends_on_timing);
    if ((may_hide = race != findings.end()))
      summary.warnings.push_back(
          fmt::format("Snapshots make launches wait, which changes the program's timing, and may "
                      "have hidden a bug at {}. "
                      "--calls-only adds no wait.",
                      finding_text(*race)));
  }
  if (!foreign.empty())
    summary.warnings.push_back(
        fmt::format("The arguments of these calls are not kept, so a replay of the calls stops at "
                    "the first: {}.",
                    fmt::join(foreign, ", ")));
  return summary;
}

void add_calls(report::Document& document, const CallsSummary& summary) {
  if (summary.calls + summary.left_out > 0)
    document.line(fmt::format("Recorded {}.", report::counted(summary.calls, "call")));
  for (const std::string& warning : summary.warnings) document.line(warning, report::Tone::warning);
}

void print_calls(std::ostream& out, const std::filesystem::path& file, std::string_view format) {
  const RecordingFile recording(file);
  const std::size_t count = recording.trace_count();
  if (count == 0)
    throw InputError(file.string() +
                     " holds no calls: the program made none, or release 1.1.0 recorded it");
  // A damaged trace is refused before any of it is printed.
  std::vector<trace::Trace> traces;
  for (std::size_t index = 0; index < count; ++index) traces.push_back(recording.trace(index));
  if (format == "json") {
    std::uint64_t left_out = 0;
    const char* separator = "\n";
    out << R"({"calls": [)";
    for (std::size_t index = 0; index < count; ++index) {
      left_out += traces[index].calls_left_out;
      for (const trace::Call& call : traces[index].calls)
        out << std::exchange(separator, ",\n")
            << json_text(call_json(traces[index], call, trace_name(index)));
    }
    out << "\n], \"calls_left_out\": " << left_out << "}\n";
    return;
  }
  for (std::size_t index = 0; index < count; ++index) {
    if (format == "markdown") {
      report::Document document;
      document.block(trace_text(traces[index]), trace_name(index));
      document.print(out, format, false);
    } else {
      out << (count > 1 ? trace_name(index) + ":\n" : "") << trace_text(traces[index]);
    }
  }
}

}  // namespace clbench::recording
