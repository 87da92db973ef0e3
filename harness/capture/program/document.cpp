#include "harness/capture/program/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "harness/capture/program/calls_document.hpp"
#include "harness/capture/recording/recording_json.hpp"
#include "harness/judge/setup/document.hpp"
#include "results/report/format.hpp"
#include "results/report/views/evidence.hpp"
#include "results/report/views/json_fields.hpp"
#include "results/report/views/wording.hpp"
#include "results/signature/signature.hpp"
#include "support/text.hpp"

namespace clbench::recording {
namespace {

using report::Align;
using report::Tone;

/// Returns the signature that `bench run -- PROGRAM` would give the failure.
std::optional<signatures::Signature> end_signature(const Summary& summary, const Policy& policy) {
  if (!summary.failure || !signatures::has_signature(summary.failure->status) ||
      summary.command.empty())
    return std::nullopt;
  return signatures::signature_of(
      *summary.failure,
      "command/" + std::filesystem::path(summary.command.front()).filename().string(), policy);
}

void add_ending(report::Document& document, const Summary& summary,
                const std::vector<RecordedLaunch>& launches, const Policy& policy) {
  const Status status = summary.failure ? summary.failure->status : Status::pass;
  document.line({"Ended: ",
                 {name_of(status), report::tone_of(status)},
                 summary.failure ? ": " + report::abridged(summary.failure->detail, 200) : ""});
  if (const auto signature = end_signature(summary, policy))
    document.line(fmt::format("Signature: {}, {}", signature->id, signature->title));
  bool located = false;
  for (const RecordedLaunch& launch : launches) {
    if (launch.end == LaunchEnd::finished) continue;
    located |= launch.end == LaunchEnd::unfinished;
    document.line(
        fmt::format("{}: {}", launch.end == LaunchEnd::failed ? "Failed" : "Under way at the end",
                    launch_name(launch)),
        Tone::warning);
  }
  if (!located && !summary.last_kernel.empty() &&
      (status == Status::crash || status == Status::timeout))
    document.line("The last launch was of " + summary.last_kernel);
}

void add_failed_calls(report::Document& document, const Summary& summary, bool brief) {
  std::vector<FailedCall> calls = summary.failed_calls;
  // A query that fails is how a program learns that a feature is absent.
  if (brief)
    std::erase_if(calls, [](const FailedCall& call) { return call.call.starts_with("clGet"); });
  if (calls.empty()) return;
  document.heading(fmt::format("{} failed", report::counted(summary.failed_call_count, "call")));
  for (const FailedCall& call : std::span(calls).last(brief ? 1 : calls.size())) {
    document.line(
        {fmt::format("{}. {}({}): ", call.number, call.call, fmt::join(call.arguments, ", ")),
         {call.error, Tone::bad}});
    if (!brief) document.block(call.build_log + call.callback_text);
  }
}

void add_kernels(report::Document& document, const Summary& summary, bool brief) {
  report::Table kernels({{"kernel"}, {"launches", Align::right}, {"recorded", Align::right}});
  for (const auto& [name, count] : summary.kernels)
    kernels.add_row({name, std::to_string(count.launches), std::to_string(count.recorded)});
  if (!brief) document.table(std::move(kernels), "Kernels");
  const KernelCount total = summary.total();
  report::Table reasons({{"launches", Align::right}, {"why"}});
  for (const auto& [reason, count] : total.left_out)
    reasons.add_row({std::to_string(count), reason});
  document.table(std::move(reasons), "Left out");
  document.line(fmt::format("Recorded {} of {}, of {}.", total.recorded,
                            report::counted(total.launches, "launch", "launches"),
                            report::counted(summary.kernels.size(), "kernel")));
}

}  // namespace

report::Document recording_document(const std::filesystem::path& file, const Policy& policy,
                                    bool brief, const std::optional<CallsSummary>& known) {
  RecordingFile reader(file);
  const Summary summary = reader.summary();
  const RecordedDevice& device = summary.device;
  report::Document document;
  document.heading(fmt::format("{}: {}", file.string(), shell_words(summary.command)));
  document.line(device.platform.empty() ? "It made no OpenCL context."
                                        : fmt::format("Driver: {} {}, on {}", device.platform,
                                                      device.driver_version, device.name));
  if (!brief) {
    if (!device.platform.empty()) document.line("Platform: " + device.platform_version);
    document.line(fmt::format("System: {}; clbench {}", summary.system, summary.clbench_version));
    for (const auto& [name, value] : summary.environment)
      document.line(fmt::format("Environment: {}={}", name, value));
  }
  add_ending(document, summary, reader.launches(), policy);
  if (!brief && summary.failure) {
    document.block(report::stacks_text(summary.failure->threads), "Stack");
    document.block(summary.failure->output, "End of the output");
  }
  add_failed_calls(document, summary, brief);
  document.append(setup::findings_document(summary.setup_findings));
  if (!brief)
    document.block(fmt::format("{}", fmt::join(summary.callback_texts, "\n")),
                   "What the context's callback was told");
  add_kernels(document, summary, brief);
  add_calls(document, known ? *known : summarise_calls(reader));
  return document;
}

std::string recording_json(const std::filesystem::path& file, const Policy& policy,
                           const std::optional<CallsSummary>& known) {
  RecordingFile reader(file);
  const Summary summary = reader.summary();
  const KernelCount total = summary.total();
  const auto signature = end_signature(summary, policy);
  const CallsSummary calls = known ? *known : summarise_calls(reader);
  Json fields = summary;
  fields.update({{"file", file.string()},
                 {"status", summary.failure ? summary.failure->status : Status::pass},
                 {"signature", signature ? Json(signature->id) : Json()},
                 {"title", signature ? Json(signature->title) : Json()},
                 {"driver_version", report::or_null(summary.device.driver_version)},
                 {"launches", total.launches},
                 {"recorded", total.recorded},
                 {"left_out", total.launches - std::min(total.launches, total.recorded)},
                 {"left_out_reasons", total.left_out},
                 {"calls", calls.calls},
                 {"calls_left_out", calls.left_out},
                 {"warnings", calls.warnings},
                 {"cases", Json::array()}});
  for (const RecordedLaunch& launch : reader.launches()) {
    fields["cases"].push_back({{"name", launch_name(launch)},
                               {"end", launch_end_names.at(static_cast<std::size_t>(launch.end))},
                               {"has_outputs", !launch.after.empty()}});
  }
  return printed_json(fields);
}

}  // namespace clbench::recording
