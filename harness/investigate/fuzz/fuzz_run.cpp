#include "harness/investigate/fuzz/fuzz_run.hpp"

#include "harness/investigate/shrink/tools.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/simulator.hpp"
#include "harness/run/matrix/run_writer.hpp"
#include "results/report/format.hpp"
#include "results/signature/expectations.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "workloads/piglit/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clbench::fuzz {
namespace {

std::vector<FuzzedDevice> selected_devices(supervisor::Supervisor& supervisor,
                                           const config::Settings& settings,
                                           const matrix::Selection& selection, Run& run,
                                           matrix::Progress& progress) {
  std::vector<drivers::Driver> known = drivers::find_drivers(settings);

  if (const std::string problem = drivers::simulator_problem(); !problem.empty())
    throw InputError(problem + ", and no driver is blamed without it");
  // The last driver may be only a guess, and must stay last.
  if (!selection.drivers.empty())
    known.insert(known.end() - (known.empty() ? 0 : 1), drivers::installed_simulator().value());
  const std::vector<drivers::Driver> listed = matrix::drivers_for_run(
      supervisor, matrix::selected_drivers(std::move(known), selection), {}, run, progress);
  matrix::require_devices(listed, selection);
  std::vector<FuzzedDevice> devices;
  for (const drivers::Driver& driver : listed) {
    if (!driver.problem.empty()) continue;
    for (const Request& request :
         matrix::requests_for({driver}, {{.id = "fuzz", .dangerous = true}}, selection))
      devices.push_back(
          fuzzed_device(driver, static_cast<std::size_t>(request.device.index), run.host));
  }
  if (devices.empty())
    throw InputError(run.unusable_drivers.size() == listed.size()
                         ? "nothing could run: no driver is usable"
                         : "generated kernels can take a GPU down, so they run on a CPU unless "
                           "--device names another");
  return devices;
}

/// The file holds the smallest example of the finding's bug on its device.
std::string file_name_of(const Finding& finding) {
  const Target& target = *finding.result.target;
  return fmt::format("{}-{}{}.cl", finding.signature.id, target.driver.name,
                     target.device.index == 0 ? "" : fmt::format(".{}", target.device.index));
}

Result stored_form(const Finding& finding, const config::Settings& settings) {
  Result result = finding.result;
  result.key = unique_key();
  result.command = fmt::format(
      "bench fuzz{} --driver {} --device {} --seed {} --kernels 1",
      settings.file.empty() ? "" : " --config " + shell_quoted(settings.file.string()),
      shell_quoted(result.target->driver.name), result.target->device.index, finding.kernel.seed);
  return result;
}

/// A file that the user has edited is kept, and the finding is then only in the database.
void write_finding(const Finding& finding, OutputFolder& folder, matrix::Progress& progress) {
  const DriverBuild& driver = finding.result.target->driver;
  try {
    folder.write(
        file_name_of(finding),
        test_text(finding.kernel, {fmt::format("On {} {}: {}.", driver.platform, driver.version,
                                               finding.signature.title),
                                   "Oclgrind finds it valid, and gives the expected values."}));
  } catch (const InputError& error) {
    progress.warn(error.what());
  }
}

std::string counts_in_words(const std::vector<DeviceSummary>& summaries, Seconds elapsed) {
  std::size_t kernels = 0;
  std::size_t findings = 0;
  for (const DeviceSummary& summary : summaries) {
    kernels += summary.kernels;
    findings += summary.findings.size();
  }
  return fmt::format("[{:4.0f} s] {} kernels, {}", elapsed.count(), kernels,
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
      log << printable_line(fmt::format("Wrote {}: {} lines, from {}. {}",
                                        (row.shrunk / "report.md").string(), extent.size_after,
                                        extent.size_before, reproducer.trial.words))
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
  if (request.shrink) shrink::require_tools();
  OutputFolder folder(request.folder, OutputKind::fuzz_findings);
  const CampaignOptions& options = request.campaign;
  supervisor::Supervisor supervisor;
  supervisor.require_executable_scratch();
  jobs::RunContext context{supervisor};
  std::optional<matrix::Progress> progress(std::in_place, log, log_is_terminal);
  Run run = matrix::new_run(request.label, "", fmt::format("fuzz --seed {}", options.seed));
  const std::vector<FuzzedDevice> devices =
      selected_devices(supervisor, settings, request.selection, run, *progress);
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
    progress->show_state(counts_in_words(summaries, elapsed));
  };
  const std::vector<DeviceSummary> summaries =
      run_campaign(context, devices, options, {keep, show});
  progress.reset();

  FuzzReport found{.run = run.id, .seed = options.seed};
  for (std::size_t i = 0; i < devices.size(); ++i) {
    found.summaries.emplace_back(*devices[i].target, summaries[i]);
    for (const Finding& finding : summaries[i].findings)
      found.rows.push_back(
          {finding, path_within(request.folder, file_name_of(finding)),
           signatures::expectation_for(finding.result, options.policy).has_value()});
  }
  writer.finish({{"kernels", std::to_string(found.kernels())}});
  if (!supervisor.forget_interruption() && request.shrink)
    shrink_findings(context, settings, *request.shrink, found, log);
  return found;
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
