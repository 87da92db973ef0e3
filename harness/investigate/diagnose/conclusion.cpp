#include "harness/investigate/diagnose/conclusion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "results/report/format.hpp"
#include "results/signature/signature.hpp"
#include "support/text.hpp"

namespace clbench::diagnose {
namespace {

constexpr std::size_t max_detail = 400;
constexpr std::string_view programs_bug = "the program's bug: ";

std::string_view last_part_of(const Result& result) {
  return std::string_view(result.case_id).substr(result.case_id.rfind('/') + 1);
}

bool is_of_calls(const Result& result) { return last_part_of(result).starts_with("calls"); }

bool is_of_build(const Result& result) { return last_part_of(result).starts_with("build-"); }

std::string sentence_about(const Result& result, const std::string& what) {
  const std::string_view name = last_part_of(result);
  const std::string subject = is_of_calls(result)   ? "The replay of its calls"
                              : is_of_build(result) ? "One of its builds"
                                                    : fmt::format("The launch {}", name);
  return fmt::format("{} {}: {}", subject, what, report::abridged(result.detail, max_detail));
}

bool is_blamed(const Result& result) { return signatures::has_signature(result.status); }

bool shows_programs_bug(const Result& result) {
  return result.status == Status::error && result.detail.find(programs_bug) != std::string::npos;
}

/// The checks of one replay, from the strongest evidence to the weakest.
class Judgement {
 public:
  explicit Judgement(const Evidence& evidence)
      : evidence_(evidence), summary_(evidence.recorded.value()), results_(evidence.results) {}

  std::optional<Conclusion> program_at_fault() const {
    Conclusion conclusion{Party::program, evidence_.misuses};
    for (const Result& result : results_) {
      // A mistake that the program's own driver forgives is not what troubles this user.
      if (!shows_programs_bug(result) || (!is_own(result) && has_own_row())) continue;
      const std::string reason = sentence_about(result, "shows it");
      if (evidence_.misuses.empty() && std::ranges::count(conclusion.reasons, reason) == 0)
        conclusion.reasons.push_back(reason);
    }
    if (conclusion.reasons.empty() && summary_.failure &&
        summary_.failure->status != Status::timeout && !driver_at_fault())
      conclusion.reasons = evidence_.invalid_calls;
    if (conclusion.reasons.empty()) return std::nullopt;
    conclusion.reasons.resize(std::min<std::size_t>(conclusion.reasons.size(), 3));
    conclusion.advice = {"Mend the program there."};
    return conclusion;
  }

  std::optional<Conclusion> driver_at_fault() const {
    auto row = std::ranges::find_if(
        results_, [&](const Result& result) { return is_blamed(result) && is_own(result); });
    if (row == results_.end()) return header_not_found();
    Conclusion conclusion{.party = Party::driver,
                          .reasons = {sentence_about(*row, "fails on " + name_of_driver(*row))},
                          .blamed = static_cast<std::size_t>(row - results_.begin())};
    std::set<std::string> passing;
    for (const Result& other : results_) {
      if (other.case_id == row->case_id && other.status == Status::pass)
        passing.insert(name_of_driver(other));
    }
    if (!passing.empty())
      conclusion.reasons.push_back(fmt::format("It passes on {}.", fmt::join(passing, " and on ")));
    return conclusion;
  }

  Conclusion nobody_at_fault() const {
    Conclusion conclusion;
    add_doubts(conclusion);
    if (conclusion.reasons.empty()) {
      conclusion.party = Party::none;
      conclusion.reasons = {fmt::format("The program ran to its end, and {} passed on {} {}.",
                                        report::counted(count_own(Status::pass), "replayed case"),
                                        summary_.device.platform, summary_.device.driver_version)};
    }
    const std::size_t unchecked =
        count_own(Status::unchecked) + count_own(Status::skip) + count_own(Status::error);
    if (unchecked != 0)
      conclusion.reasons.push_back(
          fmt::format("{} could not be checked.", report::counted(unchecked, "case")));
    const auto survived = std::ranges::find_if(
        results_, [&](const Result& result) { return is_survived_refusal(result); });
    if (survived != results_.end())
      conclusion.reasons.push_back(sentence_about(*survived, "fails, and it goes on without that"));
    if (const recording::KernelCount total = summary_.total(); total.recorded < total.launches) {
      conclusion.reasons.push_back(fmt::format("The recording holds {} of its {} launches.",
                                               total.recorded, total.launches));
    }
    const auto elsewhere = std::ranges::find_if(results_, [](const Result& result) {
      return is_blamed(result) || shows_programs_bug(result);
    });
    if (elsewhere != results_.end()) {
      conclusion.reasons.push_back(sentence_about(
          *elsewhere, "would fail on another driver, " + name_of_driver(*elsewhere)));
    }
    return conclusion;
  }

 private:
  /// A replay has the headers in its source, so it builds where the program's own build did not.
  std::optional<Conclusion> header_not_found() const {
    const auto row = std::ranges::find_if(results_, [&](const Result& result) {
      return is_own(result) && result.status == Status::pass && is_of_build(result);
    });
    if (evidence_.unfound_header.empty() || !summary_.failure || row == results_.end())
      return std::nullopt;
    return Conclusion{
        Party::driver,
        {fmt::format("{} did not find {}, although -I names its folder. It builds the same source "
                     "with the header written into it.",
                     name_of_driver(*row), evidence_.unfound_header)},
        {"Give -I an absolute path of ASCII letters, with no quotes and no spaces. Or write the "
         "header into the kernel's source."},
        static_cast<std::size_t>(row - results_.begin())};
  }

  /// A fault of another driver is not what troubles this user.
  bool is_own(const Result& result) const {
    return is_recorded_driver(result.target->driver, summary_.device);
  }

  /// Programs try a source, and fall back on another if it does not build.
  bool is_survived_refusal(const Result& result) const {
    return is_own(result) && is_of_build(result) && result.status == Status::error &&
           !summary_.failure && evidence_.plain_failure.empty();
  }

  bool has_own_row() const {
    return std::ranges::any_of(results_, [&](const Result& result) { return is_own(result); });
  }

  /// The replay of calls passes whatever the kernels compute, so it vouches only for a program that
  /// launches none.
  bool has_checked_results() const {
    return std::ranges::any_of(results_, [&](const Result& result) {
      return is_own(result) && result.status == Status::pass &&
             (!is_of_calls(result) || summary_.total().launches == 0);
    });
  }

  std::size_t count_own(Status status) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        results_, [&](const Result& result) { return is_own(result) && result.status == status; }));
  }

  void add_doubts(Conclusion& conclusion) const {
    const auto doubt = [&](std::string reason, std::string advice) {
      conclusion.reasons.push_back(std::move(reason));
      conclusion.advice.push_back(std::move(advice));
    };
    const std::string second_driver = fmt::format(
        "A driver of another make would decide it. Install one with `{}`, and diagnose again.",
        command_for_second_driver(evidence_));
    const auto open = std::ranges::find_if(results_, [&](const Result& result) {
      return is_own(result) && !is_survived_refusal(result) &&
             (result.status == Status::differs ||
              result.detail.starts_with("probably the program's bug") ||
              result.detail.find("whose bug that is") != std::string::npos);
    });
    if (summary_.device.platform.empty()) {
      doubt("The program made no OpenCL context, and nothing in the set-up keeps it from that.",
            "Check that the program's OpenCL support is built in and turned on.");
    } else if (!evidence_.is_complete) {
      doubt(evidence_.obstacle,
            "Diagnose the recording again, with more --minutes if time ran out.");
    } else if (!results_.empty() && !has_own_row()) {
      doubt(fmt::format("The driver of the recording, {} {}, is not among those here.",
                        summary_.device.platform, summary_.device.driver_version),
            "Diagnose the recording on the machine that made it, or install that driver.");
    } else if (open != results_.end()) {
      doubt(sentence_about(*open, "is in doubt"), second_driver);
    } else if (summary_.failure && summary_.failure->status == Status::timeout) {
      doubt("The program was stopped before its end, and no replayed case hangs or fails.",
            "If it only runs long, give it a smaller input or more --minutes.");
    } else if (summary_.failure) {
      doubt(fmt::format("The program failed ({}), but no replayed case fails on its driver.",
                        report::abridged(summary_.failure->detail, max_detail)),
            "The cause may be in the host's own code, or in a launch that was not kept. `bench "
            "record --launches 100` keeps more, and `bench diagnose` takes its file.");
    } else if (!evidence_.plain_failure.empty()) {
      doubt(fmt::format("The program {} by itself, but did not fail while it was recorded.",
                        evidence_.plain_failure),
            "The failure may depend on timing, or on binaries in the program's own cache. Empty "
            "that cache, and diagnose again.");
    } else if (const recording::KernelCount total = summary_.total();
               total.launches > 0 && total.recorded == 0) {
      doubt("The program ran to its end, but none of its launches could be recorded.",
            "`bench show` on the recording says why they were left out.");
    } else if (!has_checked_results()) {
      doubt("The program ran to its end, but nothing that it computed was checked.", second_driver);
    }
  }

  const Evidence& evidence_;
  const recording::Summary& summary_;
  const std::vector<Result>& results_;
};

Conclusion setup_conclusion(const std::string& reason) {
  return {Party::setup, {reason}, {"Paste the remedy of each finding, and run the program again."}};
}

}  // namespace

bool setup_is_at_fault(const Evidence& evidence) {
  // A driver that fails the doctor's own kernel may well have a bug, which a replay would show.
  return std::ranges::any_of(evidence.setup, [](const setup::Finding& finding) {
    return finding.severity == setup::Severity::error && finding.kind != "kernel-fails";
  });
}

std::string name_of_driver(const Result& result) {
  const DriverBuild& driver = result.target->driver;
  return fmt::format("{} {}", trimmed(driver.platform), trimmed(driver.version));
}

bool is_recorded_driver(const DriverBuild& driver, const recording::RecordedDevice& recorded) {
  return trimmed(driver.platform) == recorded.platform &&
         trimmed(driver.version) == recorded.driver_version;
}

std::set<std::string> cases_to_compare(const Evidence& evidence) {
  std::set<std::string> in_doubt;
  for (const Result& result : evidence.results) {
    if (!is_recorded_driver(result.target->driver, evidence.recorded.value().device)) continue;
    if (is_blamed(result) || shows_programs_bug(result)) return {result.case_id};
    // The detail of a pass says what was not checked.
    if (result.status != Status::pass || !result.detail.empty()) in_doubt.insert(result.case_id);
  }
  return in_doubt;
}

std::string command_for_second_driver(const Evidence& evidence) {
  if (evidence.recorded && evidence.recorded->device.platform == "Portable Computing Language")
    return "conda install -c conda-forge intel-opencl-rt";
  // A comment may come before the command.
  return evidence.install_pocl.substr(evidence.install_pocl.rfind('\n') + 1);
}

Conclusion conclude(const Evidence& evidence) {
  if (setup_is_at_fault(evidence))
    return setup_conclusion("The set-up keeps the program from working.");
  if (!evidence.recorded) {
    return {Party::undecided,
            {evidence.obstacle},
            {"Diagnose again once that is mended, with more --minutes if time ran out."}};
  }
  const Judgement judgement(evidence);
  if (auto conclusion = judgement.program_at_fault()) return *conclusion;
  if (auto conclusion = judgement.driver_at_fault()) return *conclusion;
  Conclusion conclusion = judgement.nobody_at_fault();
  if (conclusion.party == Party::none && evidence.gpu_is_unusable &&
      std::ranges::count(evidence.setup, "cpu-fallback", &setup::Finding::kind) != 0)
    return setup_conclusion("The program's results are right, but it could not use the GPU.");
  return conclusion;
}

}  // namespace clbench::diagnose
