#include "harness/cli/reproducer.hpp"

#include "harness/investigate/repro/c_program.hpp"
#include "harness/investigate/repro/local_paths.hpp"
#include "support/file.hpp"

namespace clbench::cli {
namespace {

/// For a hang, the limit that it passed, but enough for a sound driver to start and compile.
double watchdog_seconds(const Failure& failure) {
  return std::max(failure.timeout_s.value_or(120), 10.0);
}

void print_outcome(const Invocation& invocation, const Reproducer& reproducer,
                   const std::vector<repro::Attachment>& files, const repro::Trial& trial) {
  const std::filesystem::path& folder = reproducer.folder;
  if (invocation.format == "json") {
    Json out{{"signature", reproducer.detail.group.signature.id},
             {"folder", folder.string()},
             {"files", Json::array({"report.md"})},
             {"reproduced", nullptr},
             {"detail", trial.words}};
    for (const repro::Attachment& file : files) out["files"].push_back(file.name);
    if (trial.verdict != repro::Trial::Verdict::not_tried) {
      out["reproduced"] = trial.verdict == repro::Trial::Verdict::reproduced;
    }
    out.update(reproducer.fields);
    invocation.out << printed_json(out);
    return;
  }
  report::Document document = reproducer.findings;
  if (!document.parts().empty()) document.line("");
  document.line("Wrote " + (folder / "report.md").string());
  for (const repro::Attachment& file : files)
    document.line("Wrote " + (folder / file.name).string());
  document.block(trial.output);
  document.line(trial.words, trial.verdict == repro::Trial::Verdict::reproduced
                                 ? report::Tone::good
                                 : report::Tone::warning);
  document.print(invocation.out, "text", invocation.colour);
}

}  // namespace

report::SignatureDetail stored_failure(const Invocation& invocation, const store::Store& store,
                                       const std::string& signature,
                                       const signatures::FailureFilter& filter) {
  return report::detail_of(
      store, signatures::find_signature(store, invocation.settings.policy, signature, filter));
}

Option driver_filter_option(signatures::FailureFilter& filter) {
  return {"--driver", "GLOB", "Take the failure from these drivers (repeatable)", &filter.drivers};
}

Option case_filter_option(signatures::FailureFilter& filter) {
  return {"--case", "GLOB", "Take it from these cases (repeatable)", &filter.cases};
}

void write_reproducer(const Invocation& invocation, const Reproducer& reproducer) {
  const Result& result = reproducer.detail.example.result;
  const Failure& failure = reproducer.detail.example.failure;
  const std::filesystem::path& folder = reproducer.folder;
  const Plan plan = result.plan.json.empty() ? Plan{} : unpacked(result.plan);
  std::vector<repro::Attachment> files = reproducer.files;
  std::ranges::move(repro::write_kernels_and_inputs(plan, folder), std::back_inserter(files));
  std::optional<repro::Trial> trial;
  if (!result.plan.json.empty() && repro::stands_alone(plan)) {
    const double seconds = reproducer.timeout.value_or(watchdog_seconds(failure));
    write_file(folder / "repro.c", repro::c_program(reproducer.detail.group.signature.id, plan,
                                                    failure, *result.target, seconds));
    files.insert(files.begin(), {"repro.c", "the whole case, with its kernels and inputs inside"});
    trial = reproducer.tries ? repro::try_reproducer(folder / "repro.c", invocation.settings,
                                                     *result.target, failure.status, seconds)
                             : repro::Trial{.words = "Not tried."};
  }
  write_file(folder / "report.md",
             repro::without_local_paths(
                 repro::bug_report(reproducer.detail, files, trial, reproducer.findings),
                 {invocation.settings.file.parent_path(), std::filesystem::current_path()}));
  print_outcome(
      invocation, reproducer, files,
      trial.value_or(repro::Trial{
          .words = "This case is more than kernels, so it has no repro.c. To run it again:  " +
                   result.command}));
}

}  // namespace clbench::cli
