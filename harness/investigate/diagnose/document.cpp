#include "harness/investigate/diagnose/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/judge/setup/document.hpp"
#include "results/record_json.hpp"
#include "results/report/views/json_fields.hpp"
#include "results/report/views/workarounds.hpp"
#include "results/setup_finding_json.hpp"

namespace clbench::diagnose {
namespace {

using report::Tone;
using Trial = Remedy::Trial;

constexpr std::array party_names{"setup", "program", "driver", "undecided", "none"};
constexpr std::array trial_names{"mends", "runs", "fails", "untried"};

const DriverBuild* blamed_driver(const Diagnosis& diagnosis) {
  const auto& row = diagnosis.conclusion.blamed;
  return row ? &diagnosis.evidence.results.at(*row).target->driver : nullptr;
}

/// The remedies that the program did not fail with, those that it was tried with first.
std::vector<Remedy> promising(std::vector<Remedy> remedies) {
  std::erase_if(remedies, [](const Remedy& remedy) { return remedy.trial == Trial::fails; });
  std::ranges::stable_sort(remedies, {}, &Remedy::trial);
  return remedies;
}

std::string advice_for(const Remedy& remedy) {
  const std::string subject =
      !remedy.other_driver.empty() ? "This " + remedy.workaround.effect + ". It"
      : !remedy.needs_new_source()
          ? "This"
          : fmt::format("This belongs in the program's {}. It",
                        remedy.workaround.local_size ? "launch" : "build options");
  if (remedy.trial == Trial::mends)
    return subject + " mends the program, which passed twice with it.";
  if (remedy.trial == Trial::untried)
    return subject + " mends the replayed case, but was not tried on the program.";
  return subject +
         " mends the replayed case, and the program runs with it. The program exits with 0 either "
         "way, so check its results.";
}

void add_remedy(report::Document& document, const Diagnosis& diagnosis) {
  const std::vector<Remedy> remedies = promising(diagnosis.remedies);
  if (remedies.empty()) {
    document.line(
        fmt::format("What to do: No workaround {}. Try another version, or another driver:",
                    diagnosis.remedies.empty() ? "was found" : "mends the program"));
    return document.block(command_for_second_driver(diagnosis.evidence));
  }
  document.line("What to do: " + advice_for(remedies.front()));
  document.block(report::workaround_line(remedies.front().workaround));
  // Whoever cannot change the program needs something else.
  const auto other = std::ranges::find(remedies, false, &Remedy::needs_new_source);
  if (other == remedies.begin() || other == remedies.end()) return;
  document.line("Or: " + advice_for(*other));
  document.block(report::workaround_line(other->workaround));
}

void add_files(report::Document& document, const Diagnosis& diagnosis) {
  const DriverBuild* driver = blamed_driver(diagnosis);
  const Party party = diagnosis.conclusion.party;
  const std::string whom =
      driver != nullptr ? "the maintainers of " + driver->platform : "the program's maintainers";
  if (!diagnosis.bug_report.empty()) {
    document.line(fmt::format(
        "Send: the folder {} to {}. Its report.md {}.", diagnosis.bug_report.string(), whom,
        diagnosis.shrunk_size.empty() ? "describes the fault"
                                      : "shows the fault in " + diagnosis.shrunk_size));
  } else if (party != Party::none && party != Party::setup && !diagnosis.recording.empty()) {
    document.line(fmt::format("Send: {} to {}. It holds the program's kernels and their data.",
                              diagnosis.recording.string(), whom));
  } else if (party == Party::setup && !diagnosis.evidence.recorded) {
    document.line(
        fmt::format("Send: {} to whoever looks after this machine, if that does not help.",
                    (diagnosis.folder / "doctor.md").string()));
  }
}

}  // namespace

report::Document diagnosis_document(const Diagnosis& diagnosis) {
  const Conclusion& conclusion = diagnosis.conclusion;
  constexpr std::array meanings{
      "The set-up is at fault.", "The program is at fault.", "The driver is at fault.",
      "The evidence does not show whose fault it is.", "No fault was found."};
  const auto party = static_cast<std::size_t>(conclusion.party);
  report::Document document = setup::findings_document(diagnosis.evidence.setup);
  document.line({"Verdict: ",
                 {party_names.at(party), conclusion.party == Party::none        ? Tone::good
                                         : conclusion.party == Party::undecided ? Tone::warning
                                                                                : Tone::bad},
                 std::string(". ") + meanings.at(party)});
  for (const std::string& reason : conclusion.reasons)
    document.line((&reason == conclusion.reasons.data() ? "Why: " : "     ") + reason);
  for (const std::string& advice : conclusion.advice) document.line("What to do: " + advice);
  if (!diagnosis.signature.empty()) add_remedy(document, diagnosis);
  add_files(document, diagnosis);
  if (diagnosis.was_cut_short && conclusion.party != Party::undecided)
    document.line("It was stopped early, and more --minutes may tell more.", Tone::faint);
  return document;
}

std::string diagnosis_json(const Diagnosis& diagnosis) {
  const DriverBuild* driver = blamed_driver(diagnosis);
  Json workarounds = Json::array();
  for (const auto& [workaround, trial, other_driver] : promising(diagnosis.remedies)) {
    workarounds.emplace_back(workaround)
        .update({{"line", report::workaround_line(workaround)},
                 {"driver", report::or_null(other_driver)},
                 {"on_program", trial_names.at(static_cast<std::size_t>(trial))}});
  }
  return printed_json(
      {{"verdict", party_names.at(static_cast<std::size_t>(diagnosis.conclusion.party))},
       {"reasons", diagnosis.conclusion.reasons},
       {"advice", diagnosis.conclusion.advice},
       {"drivers", driver != nullptr ? Json::array({driver->name}) : Json::array()},
       {"signature", report::or_null(diagnosis.signature)},
       {"folder", diagnosis.folder.string()},
       {"recording", report::or_null(diagnosis.recording.string())},
       {"bug_report", report::or_null(diagnosis.bug_report.string())},
       {"workarounds", workarounds},
       {"findings", diagnosis.evidence.setup},
       {"finished", !diagnosis.was_cut_short}});
}

}  // namespace clbench::diagnose
