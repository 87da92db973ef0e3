#include "harness/investigate/diagnose/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "harness/capture/program/record.hpp"
#include "harness/capture/recording/file.hpp"
#include "harness/investigate/diagnose/driver_list.hpp"
#include "harness/investigate/diagnose/replay.hpp"
#include "harness/investigate/diagnose/time_limit.hpp"
#include "harness/investigate/shrink/stored_failure.hpp"
#include "harness/judge/setup/document.hpp"
#include "harness/judge/setup/paths.hpp"
#include "harness/judge/validate/program.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "plans/build_options.hpp"
#include "results/report/format.hpp"
#include "results/store/store.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

namespace clbench::diagnose {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view doctor_heading = "### bench doctor";

/// A text file of ours is known by how it starts.
void require_own(const fs::path& file, std::string_view start) {
  require_replaceable(file, "a file of `bench diagnose`",
                      [&](const fs::path& old) { return setup::start_of(old).starts_with(start); });
}

void write_own(const fs::path& file, const std::string& text) {
  replace_file(file, [&](const fs::path& draft) { write_file(draft, text); });
}

/// A header that a failed build did not find, although it is in a folder of the build's -I options.
std::string unfound_header(const recording::Summary& summary) {
  for (const recording::FailedCall& call : summary.failed_calls) {
    const std::size_t end = call.build_log.find("' file not found");
    if (end == std::string::npos || end == 0) continue;
    const std::size_t start = call.build_log.rfind('\'', end - 1) + 1;
    for (const std::string& argument : call.arguments) {
      if (argument.size() < 2 || !argument.starts_with('"')) continue;
      for (const BuildOption& option : split_options(argument.substr(1, argument.size() - 2))) {
        const fs::path header = fs::path(option.value) / call.build_log.substr(start, end - start);
        if (option.name == "-I" && !setup::start_of(header).empty()) return header;
      }
    }
  }
  return {};
}

/// The steps of one diagnosis. Each has a share of the time that is left when it starts.
class Diagnoser {
 public:
  Diagnoser(const Request& request, config::Settings settings, std::ostream& log)
      : request_(request), settings_(std::move(settings)), log_(log), limit_(request.time) {
    found_.folder = request.folder;
    found_.recording = request.recording;
  }

  Diagnosis run() {
    if (!found_.recording.empty()) read_recording();
    // An InputError from this step is about what the user gave.
    log_ << "Looking at the set-up" << std::endl;
    if (!limit_.run(0.5, [&] { examine_setup(); })) note_stop("Looking at the set-up");
    if (evidence_.obstacle.empty() && !setup_is_at_fault(evidence_)) gather_evidence();
    found_.conclusion = conclude(evidence_);
    if (const auto row = found_.conclusion.blamed;
        row && !evidence_.results.at(*row).failures.empty())
      pursue(evidence_.results.at(*row));
    return std::move(found_);
  }

 private:
  fs::path database() const { return request_.folder / "bench.db"; }

  void note_stop(const std::string& title) {
    found_.was_cut_short = true;
    evidence_.obstacle =
        title + (limit_.was_interrupted() ? " was interrupted." : " ran out of time.");
  }

  /// Returns whether the step finished. If it did not, the evidence says why.
  bool step(const std::string& title, double share, const std::function<void()>& work) {
    try {
      if (limit_.run(share, [&] {
            log_ << title << std::endl;
            work();
          }))
        return true;
      note_stop(title);
    } catch (const InputError& error) {
      evidence_.obstacle = fmt::format("{} failed: {}.", title, error.what());
      log_ << "  " << printable_line(error.what()) << std::endl;
    }
    return false;
  }

  void examine_setup() {
    supervisor::Supervisor supervisor;
    const setup::Examination examination =
        setup::examine(supervisor, {.command = request_.command,
                                    .program_limit = request_.time / 10,
                                    .run_kernels = !request_.command.empty()});
    const setup::Facts& facts = examination.facts;
    write_own(request_.folder / "bench.toml", driver_list(settings_, facts));
    config::Settings listed = config::load_settings(request_.folder / "bench.toml");
    // The user's own drivers come first in the file, which lacks their credentials.
    std::ranges::copy(settings_.drivers, listed.drivers.begin());
    listed.policy = settings_.policy;
    settings_ = std::move(listed);
    evidence_.install_pocl = facts.machine.commands.at("cpu");
    // This machine's set-up says nothing of a recording that was made on another.
    if (!facts.program) return;
    std::ostringstream markdown;
    setup::examination_document(examination, true).print(markdown, "markdown", false);
    write_own(request_.folder / "doctor.md", markdown.str());
    evidence_.setup = examination.findings;
    evidence_.gpu_is_unusable =
        !facts.machine.gpus.empty() &&
        std::ranges::count(facts.loader.test.devices(), "gpu", &setup::ListedDevice::type) == 0;
    if (facts.program->failed) evidence_.plain_failure = facts.program->ending;
  }

  void read_recording() {
    evidence_.recorded = recording::RecordingFile(found_.recording).summary();
    if (request_.command.empty()) evidence_.setup = evidence_.recorded->setup_findings;
    evidence_.unfound_header = unfound_header(*evidence_.recorded);
  }

  void record(bool calls_only) {
    // An earlier recording may be the only one of a rare failure.
    fs::path file = request_.folder / "program.clrec";
    for (int n = 2; setup::is_present(file); ++n)
      file.replace_filename(fmt::format("program-{}.clrec", n));
    const Seconds timeout = limit_.left() / 4;
    recording::record_program({.command = request_.command,
                               .file = file,
                               .choices = {.calls_only = calls_only},
                               .limits = {.timeout = timeout},
                               .stdout_is_ours = true});
    // A recording with launches tells more than one of calls in which nothing failed either.
    if (calls_only && !recording::RecordingFile(file).summary().failure) return;
    found_.recording = file;
    read_recording();
    // The program runs in the foreground, and so takes Ctrl-C in our place.
    const auto& failure = evidence_.recorded->failure;
    if (failure && failure->detail.starts_with("interrupted")) limit_.interrupt();
  }

  /// The program's own driver comes first, as a simulation settles most cases. The others then run
  /// the cases that it leaves in doubt, and confirm a fault.
  bool replay() {
    Replayer& replayer = replayer_.emplace(found_.recording, database());
    bool has_others = false;
    const bool is_whole = step("Replaying it", 0.7, [&] {
      const config::Settings own = with_own_driver(settings_, evidence_.recorded->device);
      has_others = own.drivers.size() < settings_.drivers.size();
      replayer.replay({}, own, log_);
    });
    evidence_.results = replayer.results();
    std::set<std::string> compared;
    while (has_others) {
      std::set<std::string> cases = cases_to_compare(evidence_);
      std::erase_if(cases, [&](const std::string& id) { return !compared.insert(id).second; });
      has_others = !cases.empty() && step(fmt::format("Replaying {} on every driver",
                                                      report::counted(cases.size(), "case")),
                                          0.4, [&] { replayer.replay(cases, settings_, log_); });
      evidence_.results = replayer.results();
    }
    return is_whole;
  }

  void check_calls() {
    if (recording::RecordingFile(found_.recording).trace_count() == 0) return;
    take(validate::validate_recording(found_.recording, settings_));
    if (request_.command.empty() || !evidence_.misuses.empty() || !evidence_.invalid_calls.empty())
      return;
    // Watching the host's own accesses disturbs a program, so it gets a run of its own.
    take(validate::validate_program({.command = request_.command,
                                     .limits = {.timeout = limit_.left() / 5},
                                     .stdout_is_ours = true},
                                    settings_));
  }

  void take(const validate::Validation& validation) {
    for (const validate::Finding& finding : validation.findings) {
      if (!finding.is_error || finding.accepted_by) continue;
      (finding.is_undefined ? evidence_.misuses : evidence_.invalid_calls)
          .push_back(fmt::format("At {} (call {}): {}. {}",
                                 validate::place_text(finding.call.place), finding.call.number,
                                 finding.message, finding.mend));
    }
  }

  void gather_evidence() {
    if (found_.recording.empty() && !step("Recording the program", 0.5, [&] { record(false); }))
      return;
    // Snapshots make the program wait for each launch, which can hide a race.
    if (!evidence_.plain_failure.empty() && !evidence_.recorded->failure)
      step("Recording it again with no snapshots", 0.5, [&] { record(true); });
    const bool is_validated = step("Checking its calls", 0.3, [&] { check_calls(); });
    if (!evidence_.misuses.empty()) return;
    evidence_.is_complete = replay() && is_validated;
  }

  void add_other_drivers(const Result& failing) {
    for (const drivers::Driver& driver : drivers::find_drivers(settings_)) {
      const auto row = std::ranges::find_if(evidence_.results, [&](const Result& other) {
        return other.case_id == failing.case_id && other.status == Status::pass &&
               other.target->driver.name == driver.build.name;
      });
      if (row == evidence_.results.end()) continue;
      found_.remedies.push_back(change_of_driver(driver, name_of_driver(*row),
                                                 request_.folder / "drivers" / driver.build.name));
    }
  }

  void find_remedies(const Result& failing, const signatures::Example& example) {
    const TrialRequest trial{request_.command, failing.failures.at(0).activity.kernel,
                             !evidence_.plain_failure.empty(), limit_.left() / 5};
    step("Looking for a workaround", 0.8,
         [&] { seek_workarounds(example, settings_, trial, found_.remedies, log_); });
    const std::size_t workarounds = found_.remedies.size();
    const bool is_mended = std::ranges::any_of(
        found_.remedies, [](const Remedy& one) { return one.works() && !one.needs_new_source(); });
    add_other_drivers(failing);
    if (!is_mended && !request_.command.empty() && found_.remedies.size() > workarounds)
      step("Trying the program on another driver", 0.5,
           [&] { try_other_drivers(found_.remedies, trial, log_); });
  }

  /// For the bug report. It is empty, and not an empty list, unless one was found.
  std::optional<std::vector<Workaround>> found_workarounds() const {
    std::vector<Workaround> found;
    for (const Remedy& remedy : found_.remedies) {
      if (remedy.other_driver.empty()) found.push_back(remedy.workaround);
    }
    return found.empty() ? std::nullopt : std::optional(found);
  }

  /// Finds a workaround for a driver's fault, and writes the report for its maintainers.
  void pursue(const Result& result) {
    const std::string& driver = result.target->driver.name;
    found_.signature =
        signatures::signature_of(result.failures.at(0), result.case_id, settings_.policy).id;
    const report::SignatureDetail detail = [&] {
      const store::Store store = store::Store::open_to_read(database());
      return report::detail_of(
          store, signatures::find_signature(store, settings_.policy, found_.signature,
                                            {.drivers = {glob_escaped(driver)},
                                             .run = replayer_->run_of(result.case_id)}));
    }();
    log_ << "The driver is at fault. From here on, Ctrl-C loses only the workaround and the report."
         << std::endl;
    find_remedies(result, detail.example);
    const fs::path folder = request_.folder / ("bug-" + found_.signature);
    const bool is_shrunk = step("Shrinking the failure", 0.9, [&] {
      repro::Reproducer reproducer{.detail = detail,
                                   .folder = {folder, OutputKind::shrunk_bug_report},
                                   .workarounds = found_workarounds()};
      supervisor::Supervisor supervisor;
      jobs::RunContext context{supervisor};
      const shrink::Extent extent = shrink::shrink_to_folder(
          context, settings_, {.time = limit_.left() * 0.5}, reproducer, log_);
      found_.shrunk_size = report::counted(extent.size_after, extent.of_calls ? "call" : "line");
      found_.was_cut_short |= extent.stopped;
    });
    const bool is_written =
        is_shrunk || step("Writing the bug report", 1, [&] {
          repro::Reproducer reproducer{
              .detail = detail,
              // The shrinking may have written some of these files already.
              .folder = {folder, OutputKind::shrunk_bug_report},
              .workarounds = found_workarounds()};
          supervisor::Supervisor supervisor;
          jobs::RunContext context{supervisor};
          repro::write_reproducer(context, settings_, {.seeks_workaround = false}, reproducer,
                                  log_);
        });
    if (is_written) found_.bug_report = folder;
  }

  const Request& request_;
  config::Settings settings_;
  std::ostream& log_;
  TimeLimit limit_;
  Diagnosis found_;
  Evidence& evidence_ = found_.evidence;
  std::optional<Replayer> replayer_;
};

}  // namespace

Diagnosis diagnose(const Request& request, const config::Settings& settings, std::ostream& log) {
  if (request.command.empty() == request.recording.empty())
    throw InputError("name a recording, or a program after --, as in `bench diagnose -- ./app`");
  require_own(request.folder / "bench.toml", driver_list_heading);
  require_own(request.folder / "doctor.md", doctor_heading);
  return Diagnoser(request, settings, log).run();
}

}  // namespace clbench::diagnose
