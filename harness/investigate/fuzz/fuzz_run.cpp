#include "harness/investigate/fuzz/fuzz_run.hpp"

#include "harness/investigate/repro/c_program.hpp"
#include "harness/investigate/repro/trace_script.hpp"
#include "harness/investigate/sequences/sequence.hpp"
#include "harness/investigate/shrink/tools.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/simulator.hpp"
#include "harness/run/matrix/run_writer.hpp"
#include "plans/trace/stream.hpp"
#include "plans/trace/text.hpp"
#include "results/report/format.hpp"
#include "results/signature/expectations.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "workloads/known_bugs.hpp"
#include "workloads/piglit/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clbench::fuzz {
namespace {

std::vector<FuzzedDevice> selected_devices(supervisor::Supervisor& supervisor,
                                           const config::Settings& settings,
                                           const FuzzRequest& request, Run& run,
                                           matrix::Progress& progress) {
  const matrix::Selection& selection = request.selection;
  std::vector<drivers::Driver> known = drivers::find_drivers(settings);

  const std::string problem = drivers::simulator_problem();
  if (!problem.empty() && !request.campaign.of_calls)
    throw InputError(problem + ", and no driver is blamed without it");
  // The last driver may be only a guess, and must stay last.
  if (!selection.drivers.empty() && problem.empty())
    known.insert(known.end() - (known.empty() ? 0 : 1), drivers::installed_simulator().value());
  const std::vector<drivers::Driver> listed = matrix::drivers_for_run(
      supervisor, matrix::selected_drivers(std::move(known), selection), {}, run, progress);
  matrix::require_devices(listed, selection);
  std::vector<FuzzedDevice> devices;
  for (const drivers::Driver& driver : listed) {
    if (!driver.problem.empty()) continue;
    for (const Request& chosen :
         matrix::requests_for({driver}, {{.id = "fuzz", .dangerous = true}}, selection))
      devices.push_back(
          fuzzed_device(driver, static_cast<std::size_t>(chosen.device.index), run.host));
  }
  if (devices.empty())
    throw InputError(run.unusable_drivers.size() == listed.size()
                         ? "nothing could run: no driver is usable"
                         : "fuzzing can take a GPU down, so it uses only CPUs unless "
                           "--device names another");
  return devices;
}

/// The file holds the smallest example of the finding's bug on its device.
std::string file_name_of(const Finding& finding) {
  const Target& target = *finding.result.target;
  return fmt::format("{}-{}{}.{}", finding.signature.id, target.driver.name,
                     target.device.index == 0 ? "" : fmt::format(".{}", target.device.index),
                     trace::is_trace(finding.result.plan) ? "c" : "cl");
}

Result stored_form(const Finding& finding, const config::Settings& settings) {
  Result result = finding.result;
  result.key = unique_key();
  const std::string given =
      fmt::format("{} --driver {} --device {}",
                  settings.file.empty() ? "" : " --config " + shell_quoted(settings.file.string()),
                  shell_quoted(result.target->driver.name), result.target->device.index);
  // A seed's sequence depends on what its campaign had learned to avoid.
  result.command = trace::is_trace(result.plan)
                       ? fmt::format("bench retest {}{}", finding.signature.id, given)
                       : fmt::format("bench fuzz{} --seed {} --kernels 1", given, finding.seed);
  return result;
}

/// Returns a C program for a sequence of calls, and a test in piglit's format for a kernel.
std::string finding_text(const Finding& finding) {
  const Target& target = *finding.result.target;
  const std::string remark = fmt::format("On {} {}: {}.", target.driver.platform,
                                         target.driver.version, finding.signature.title);
  if (!trace::is_trace(finding.result.plan))
    return test_text(finding.kernel,
                     {remark, "Oclgrind finds it valid, and gives the expected values."});
  // No object of a sequence is so large that its bytes would go into a file of their own.
  repro::CScript script = repro::script_of(trace::unpacked_trace(finding.result.plan));
  return fmt::format("// {}\n{}", printable_line(remark),
                     repro::c_program(finding.signature.id, script, target, 30));
}

/// A file that the user has edited is kept, and the finding is then only in the database.
void write_finding(const Finding& finding, OutputFolder& folder, matrix::Progress& progress) {
  try {
    const std::string name = file_name_of(finding);
    folder.write(name, finding_text(finding));
    if (trace::is_trace(finding.result.plan))
      folder.write(std::filesystem::path(name).replace_extension(".calls"),
                   trace::listing_of(trace::unpacked_trace(finding.result.plan)));
  } catch (const InputError& error) {
    progress.warn(error.what());
  }
}

std::string known_case_of(const Finding& finding) {
  for (const workloads::KnownBug& bug : workloads::known_bugs()) {
    if (std::ranges::count(bug.signatures, finding.signature.id) != 0) return bug.case_id;
  }
  return {};
}

std::string counts_in_words(const std::vector<DeviceSummary>& summaries, Seconds elapsed,
                            bool of_calls) {
  std::size_t inputs = 0;
  std::size_t findings = 0;
  for (const DeviceSummary& summary : summaries) {
    inputs += summary.inputs;
    findings += summary.findings.size();
  }
  return fmt::format("[{:4.0f} s] {} {}, {}", elapsed.count(), inputs, inputs_word(of_calls),
                     report::counted(findings, "finding"));
}

/// Returns what a bug report tells of a finding.
report::SignatureDetail detail_of(const Finding& finding, Result result, RunId run) {
  const Failure failure = result.failures.front();
  const signatures::Occurrence occurrence{
      .run = run,
      .series = std::make_shared<const Series>(series_of(result)),
      .target = result.target,
      .attempts = result.attempts,
      .hits = static_cast<int>(result.failures.size())};
  const report::BuildTally build{.build = result.target->driver, .results = 1, .failed = 1};
  return {{.signature = finding.signature, .status = result.status, .occurrences = {occurrence}},
          {run, std::move(result), failure},
          {build}};
}

void shrink_findings(jobs::RunContext& context, const config::Settings& settings,
                     const shrink::ShrinkOptions& options, FuzzReport& found, std::ostream& log) {
  for (FuzzRow& row : found.rows) {
    if (row.expected) continue;
    log << printable_line("Shrinking " + row.file.string()) << '\n';
    try {
      repro::Reproducer reproducer{
          detail_of(row.finding, stored_form(row.finding, settings), found.run),
          {std::filesystem::path(row.file).replace_extension(), OutputKind::shrunk_bug_report}};
      const shrink::Extent extent =
          shrink::shrink_to_folder(context, settings, options, reproducer, log);
      row.shrunk = reproducer.folder.path();
      log << printable_line(fmt::format("Wrote {}: {} {}, from {}. {}",
                                        (row.shrunk / "report.md").string(), extent.size_after,
                                        extent.of_calls ? "calls" : "lines", extent.size_before,
                                        reproducer.trial.words))
          << '\n';
      if (extent.interrupted) return;
    } catch (const InputError& error) {
      log << "warning: it was not shrunk: " << printable(error.what()) << '\n';
    }
  }
}

}  // namespace

FuzzReport run_fuzz(const FuzzRequest& request, const config::Settings& settings, std::ostream& log,
                    bool log_is_terminal) {
  if (request.shrink && !request.campaign.of_calls) shrink::require_tools();
  OutputFolder folder(request.folder, OutputKind::fuzz_findings);
  const CampaignOptions& options = request.campaign;
  supervisor::Supervisor supervisor;
  supervisor.require_executable_scratch();
  jobs::RunContext context{supervisor};
  std::optional<matrix::Progress> progress(std::in_place, log, log_is_terminal);
  Run run = matrix::new_run(
      request.label, "",
      fmt::format("fuzz{} --seed {}", options.of_calls ? " --calls" : "", options.seed));
  const std::vector<FuzzedDevice> devices =
      selected_devices(supervisor, settings, request, run, *progress);
  matrix::RunWriter writer(request.database, run, *progress);
  writer.store().set_excluded(run.id, true);

  progress->say(fmt::format("Seed {}. Ctrl-C stops, and keeps what was found.", options.seed));
  std::set<std::string> announced;
  const auto keep = [&](const Finding& finding) {
    writer.add_unrequested(stored_form(finding, settings));
    write_finding(finding, folder, *progress);
    if (announced.insert(file_name_of(finding)).second)
      progress->say(fmt::format("{}  {}  {}", finding.signature.id,
                                finding.result.target->driver.name, finding.signature.title));
  };
  const auto show = [&](const std::vector<DeviceSummary>& summaries, Seconds elapsed) {
    progress->show_state(counts_in_words(summaries, elapsed, options.of_calls));
  };
  const std::vector<DeviceSummary> summaries =
      run_campaign(context, devices, options, {keep, show});
  progress.reset();

  FuzzReport found{.of_calls = options.of_calls, .run = run.id, .seed = options.seed};
  for (std::size_t i = 0; i < devices.size(); ++i) {
    found.summaries.emplace_back(*devices[i].target, summaries[i]);
    for (const Finding& finding : summaries[i].findings)
      found.rows.push_back({finding, path_within(request.folder, file_name_of(finding)),
                            signatures::expectation_for(finding.result, options.policy).has_value(),
                            known_case_of(finding)});
  }
  writer.finish({{inputs_word(options.of_calls), std::to_string(found.inputs())}});
  if (!supervisor.forget_interruption() && request.shrink)
    shrink_findings(context, settings, *request.shrink, found, log);
  return found;
}

std::string sequence_text(const FuzzRequest& request, const config::Settings& settings,
                          std::ostream& log) {
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor};
  matrix::Progress progress(log, false);
  Run unstored;
  const FuzzedDevice device =
      selected_devices(supervisor, settings, request, unstored, progress).at(0);
  const trace::DeviceInfo info = jobs::Runner(context, device.driver, device.index).device_info();
  return trace::listing_of(sequences::generate(request.campaign.seed, info).calls);
}

std::string test_text(const generator::Kernel& kernel, std::vector<std::string> remarks) {
  if (!kernel.without.empty())
    remarks.push_back(
        fmt::format("Its seed's kernel, without: {}.", fmt::join(kernel.without, ", ")));
  return workloads::piglit::program_test_text(kernel.plan,
                                              fmt::format("clbench fuzz {}", kernel.seed), remarks)
      .value();
}

}  // namespace clbench::fuzz
