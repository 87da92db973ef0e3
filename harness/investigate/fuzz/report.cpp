#include "harness/investigate/fuzz/report.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "results/names.hpp"
#include "results/report/views/json_fields.hpp"

namespace clbench::fuzz {
namespace {

struct ReasonWords {
  const char* key;
  const char* meaning;
};

/// In the order of UnblamedReason.
constexpr std::array<ReasonWords, 6> reason_words{{
    {"disputed", "Oclgrind disagrees with the generator, which is clbench's fault"},
    {"unrefereed", "Oclgrind could not check it"},
    {"unconfirmed", "it failed after other inputs, and passes alone"},
    {"only_with_workaround", "it fails only with a workaround on"},
    {"error", "it could not be run"},
    {"unsupported", "the driver refused a call, as the specification allows"},
}};

const ReasonWords& words_of(UnblamedReason reason) {
  return reason_words.at(static_cast<std::size_t>(reason));
}

std::string device_label(const Target& target) {
  return target.driver.name +
         (target.device.index == 0 ? "" : fmt::format(", device {}", target.device.index));
}

report::Table coverage_table(const FuzzReport& found) {
  using report::Align;
  report::Table table({{"driver"},
                       {"calls", Align::right},
                       {"flags", Align::right},
                       {"image formats", Align::right}});
  for (const auto& [target, summary] : found.summaries) {
    const auto text = [&shares = summary.coverage](std::size_t index) {
      return fmt::format("{} of {}", shares[index].reached(), shares[index].total);
    };
    if (!summary.coverage.empty()) table.add_row({device_label(target), text(0), text(1), text(2)});
  }
  return table;
}

}  // namespace

const char* inputs_word(bool of_calls) { return of_calls ? "sequences" : "kernels"; }

std::size_t FuzzReport::inputs() const {
  std::size_t count = 0;
  for (const auto& [target, summary] : summaries) count += summary.inputs;
  return count;
}

report::Document fuzz_document(const FuzzReport& found) {
  using report::Align, report::Tone;
  const char* inputs = inputs_word(found.of_calls);
  report::Table bugs({{"signature"},
                      {"driver"},
                      {"status"},
                      {inputs, Align::right},
                      {"what"},
                      {"known as"},
                      {"smallest seed", Align::right},
                      {"file"},
                      {"shrunk in"}});
  for (const auto& [finding, file, expected, known_case, shrunk] : found.rows) {
    bugs.add_row(
        {finding.signature.id,
         device_label(*finding.result.target),
         {fmt::format("{}{}", name_of(finding.result.status), expected ? " (expected)" : ""),
          expected ? Tone::faint : Tone::bad},
         std::to_string(finding.hits),
         finding.signature.title,
         known_case,
         std::to_string(finding.seed),
         file.string(),
         shrunk.string()});
  }
  report::Table unblamed(
      {{"driver"}, {inputs, Align::right}, {"why"}, {"first seed", Align::right}, {"detail"}});
  report::Table devices(
      {{"driver"}, {inputs, Align::right}, {"findings", Align::right}, {"stopped early, as"}});
  for (const auto& [target, summary] : found.summaries) {
    devices.add_row({device_label(target),
                     std::to_string(summary.inputs),
                     std::to_string(summary.findings.size()),
                     {summary.stopped, Tone::warning}});
    std::set<UnblamedReason> shown;
    for (const auto& [reason, seed, detail] : summary.unblamed) {
      if (!shown.insert(reason).second) continue;
      unblamed.add_row(
          {device_label(target),
           std::to_string(std::ranges::count(summary.unblamed, reason, &Unblamed::reason)),
           words_of(reason).meaning, std::to_string(seed), detail.substr(0, detail.find('\n'))});
    }
  }
  report::Document document;
  document.table(std::move(devices), fmt::format("Generated {}, from seed {}", inputs, found.seed));
  document.table(coverage_table(found), "What the sequences used");
  document.table(std::move(bugs), "Findings");
  document.table(std::move(unblamed), "Blamed on no driver");
  document.line("");
  if (found.rows.empty()) {
    document.line(fmt::format("No finding in {} {}.", found.inputs(), inputs));
  } else {
    document.line(fmt::format("They are stored as run {}. Next: bench shrink {} --out DIR",
                              found.run, found.rows.front().finding.signature.id));
  }
  return document;
}

std::string fuzz_json(const FuzzReport& found) {
  const char* inputs = inputs_word(found.of_calls);
  Json out{{"run", found.run},          {"seed", found.seed},       {inputs, found.inputs()},
           {"findings", Json::array()}, {"devices", Json::array()}, {"unblamed", Json::array()}};
  for (const auto& [finding, file, expected, known_case, shrunk] : found.rows) {
    const Result& result = finding.result;
    out["findings"].push_back({{"signature", finding.signature.id},
                               {"title", finding.signature.title},
                               {"driver", result.target->driver.name},
                               {"device", result.target->device.index},
                               {"status", name_of(result.status)},
                               {"case", result.case_id},
                               {"cure", cure_name(finding.cure)},
                               {"kernels", finding.hits},
                               {"seed", finding.seed},
                               {"file", file.string()},
                               {"expected", expected},
                               {"known_bug", report::or_null(known_case)},
                               {"shrunk", report::or_null(shrunk.string())}});
    out["findings"].back()[inputs] = finding.hits;
  }
  for (const auto& [target, summary] : found.summaries) {
    out["devices"].push_back({{"driver", target.driver.name},
                              {"device", target.device.index},
                              {inputs, summary.inputs},
                              {"stopped", report::or_null(summary.stopped)}});
    if (found.of_calls) out["devices"].back()["calls"] = summary.calls;
    for (const auto& share : summary.coverage)
      out["devices"].back()["coverage"][share.of] = {
          {"reached", share.reached()}, {"total", share.total}, {"missed", share.missed}};
    for (const auto& [reason, seed, detail] : summary.unblamed) {
      out["unblamed"].push_back({{"driver", target.driver.name},
                                 {"reason", words_of(reason).key},
                                 {"seed", seed},
                                 {"detail", detail}});
    }
  }
  return printed_json(out);
}

}  // namespace clbench::fuzz
