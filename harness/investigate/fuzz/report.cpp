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
constexpr std::array<ReasonWords, 5> reason_words{{
    {"disputed", "Oclgrind disagrees with the generator, which is clbench's fault"},
    {"unrefereed", "Oclgrind could not check it"},
    {"unconfirmed", "it failed after other kernels, and passes alone"},
    {"only_with_workaround", "it fails only with a workaround on"},
    {"error", "it could not be run"},
}};

const ReasonWords& words_of(UnblamedReason reason) {
  return reason_words.at(static_cast<std::size_t>(reason));
}

std::string device_label(const Target& target) {
  return target.driver.name +
         (target.device.index == 0 ? "" : fmt::format(", device {}", target.device.index));
}

}  // namespace

std::size_t FuzzReport::kernels() const {
  std::size_t count = 0;
  for (const auto& [target, summary] : summaries) count += summary.kernels;
  return count;
}

report::Document fuzz_document(const FuzzReport& found) {
  using report::Align, report::Tone;
  report::Table bugs({{"signature"},
                      {"driver"},
                      {"status"},
                      {"kernels", Align::right},
                      {"what"},
                      {"smallest seed", Align::right},
                      {"file"},
                      {"shrunk in"}});
  for (const auto& [finding, file, expected, shrunk] : found.rows) {
    bugs.add_row(
        {finding.signature.id,
         device_label(*finding.result.target),
         {fmt::format("{}{}", name_of(finding.result.status), expected ? " (expected)" : ""),
          expected ? Tone::faint : Tone::bad},
         std::to_string(finding.hits),
         finding.signature.title,
         std::to_string(finding.kernel.seed),
         file.string(),
         shrunk.string()});
  }
  report::Table unblamed(
      {{"driver"}, {"kernels", Align::right}, {"why"}, {"first seed", Align::right}, {"detail"}});
  report::Table devices(
      {{"driver"}, {"kernels", Align::right}, {"findings", Align::right}, {"stopped early, as"}});
  for (const auto& [target, summary] : found.summaries) {
    devices.add_row({device_label(target),
                     std::to_string(summary.kernels),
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
  document.table(std::move(devices), fmt::format("Generated kernels, from seed {}", found.seed));
  document.table(std::move(bugs), "Findings");
  document.table(std::move(unblamed), "Blamed on no driver");
  document.line("");
  if (found.rows.empty()) {
    document.line(fmt::format("No finding in {} kernels.", found.kernels()));
  } else {
    document.line(fmt::format("They are stored as run {}. Next: bench shrink {} --out DIR",
                              found.run, found.rows.front().finding.signature.id));
  }
  return document;
}

std::string fuzz_json(const FuzzReport& found) {
  Json out{{"run", found.run},          {"seed", found.seed},       {"kernels", found.kernels()},
           {"findings", Json::array()}, {"devices", Json::array()}, {"unblamed", Json::array()}};
  for (const auto& [finding, file, expected, shrunk] : found.rows) {
    const Result& result = finding.result;
    out["findings"].push_back({{"signature", finding.signature.id},
                               {"title", finding.signature.title},
                               {"driver", result.target->driver.name},
                               {"device", result.target->device.index},
                               {"status", name_of(result.status)},
                               {"case", result.case_id},
                               {"cure", cure_name(finding.cure)},
                               {"kernels", finding.hits},
                               {"seed", finding.kernel.seed},
                               {"file", file.string()},
                               {"expected", expected},
                               {"shrunk", report::or_null(shrunk.string())}});
  }
  for (const auto& [target, summary] : found.summaries) {
    out["devices"].push_back({{"driver", target.driver.name},
                              {"device", target.device.index},
                              {"kernels", summary.kernels},
                              {"stopped", report::or_null(summary.stopped)}});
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
