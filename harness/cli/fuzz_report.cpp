#include "harness/cli/fuzz_report.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "results/names.hpp"
#include "results/report/views/json_fields.hpp"

namespace clbench::cli {
namespace {

struct DoubtWords {
  const char* key;
  const char* meaning;
};

/// In the order of fuzz::Doubt.
constexpr std::array<DoubtWords, 5> doubt_words{{
    {"disputed", "Oclgrind disagrees with the generator, which is clbench's fault"},
    {"unrefereed", "Oclgrind could not check it"},
    {"unconfirmed", "it failed after other kernels, and passes alone"},
    {"only_with_workaround", "it fails only with a workaround on"},
    {"error", "it could not be run"},
}};

const DoubtWords& words_of(fuzz::Doubt doubt) {
  return doubt_words.at(static_cast<std::size_t>(doubt));
}

std::string device_label(const Target& target) {
  return target.driver.name +
         (target.device.index == 0 ? "" : fmt::format(", device {}", target.device.index));
}

}  // namespace

std::size_t FuzzReport::kernels() const {
  std::size_t count = 0;
  for (const auto& [target, tally] : tallies) count += tally.kernels;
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
  report::Table doubts(
      {{"driver"}, {"kernels", Align::right}, {"why"}, {"first seed", Align::right}, {"detail"}});
  report::Table devices(
      {{"driver"}, {"kernels", Align::right}, {"findings", Align::right}, {"stopped early, as"}});
  for (const auto& [target, tally] : found.tallies) {
    devices.add_row({device_label(target),
                     std::to_string(tally.kernels),
                     std::to_string(tally.findings.size()),
                     {tally.given_up, Tone::warning}});
    std::set<fuzz::Doubt> shown;
    for (const auto& [doubt, seed, detail] : tally.doubted) {
      if (!shown.insert(doubt).second) continue;
      doubts.add_row(
          {device_label(target),
           std::to_string(std::ranges::count(tally.doubted, doubt, &fuzz::Doubted::doubt)),
           words_of(doubt).meaning, std::to_string(seed), detail.substr(0, detail.find('\n'))});
    }
  }
  report::Document document;
  document.table(std::move(devices), fmt::format("Generated kernels, from seed {}", found.seed));
  document.table(std::move(bugs), "Findings");
  document.table(std::move(doubts), "Blamed on no driver");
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
  for (const auto& [target, tally] : found.tallies) {
    out["devices"].push_back({{"driver", target.driver.name},
                              {"device", target.device.index},
                              {"kernels", tally.kernels},
                              {"stopped", report::or_null(tally.given_up)}});
    for (const auto& [doubt, seed, detail] : tally.doubted) {
      out["unblamed"].push_back({{"driver", target.driver.name},
                                 {"reason", words_of(doubt).key},
                                 {"seed", seed},
                                 {"detail", detail}});
    }
  }
  return printed_json(out);
}

}  // namespace clbench::cli
