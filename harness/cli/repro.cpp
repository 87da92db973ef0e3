#include <fmt/format.h>

#include "harness/cli/files.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/repro/bug_report.hpp"
#include "harness/repro/c_program.hpp"
#include "harness/repro/local_paths.hpp"
#include "support/file.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct ReproArguments {
  std::string signature;
  std::string folder;
  signatures::FailureFilter filter;
  std::optional<double> timeout;
  bool no_try = false;
};

/// For a hang, the limit that it passed, but enough for a sound driver to start and compile.
double watchdog_seconds(const Failure& failure) {
  return std::max(failure.timeout_s.value_or(120), 10.0);
}

void print_outcome(const Invocation& invocation, const std::string& id,
                   const std::filesystem::path& folder, const std::vector<repro::Attachment>& files,
                   const repro::Trial& trial) {
  if (invocation.format == "json") {
    Json out{{"signature", id},
             {"folder", folder.string()},
             {"files", Json::array({"report.md"})},
             {"reproduced", nullptr},
             {"detail", trial.words}};
    for (const repro::Attachment& file : files) out["files"].push_back(file.name);
    if (trial.verdict != repro::Trial::Verdict::not_tried) {
      out["reproduced"] = trial.verdict == repro::Trial::Verdict::reproduced;
    }
    invocation.out << printed_json(out);
    return;
  }
  report::Document document;
  document.line("Wrote " + (folder / "report.md").string());
  for (const repro::Attachment& file : files)
    document.line("Wrote " + (folder / file.name).string());
  document.block(trial.output);
  document.line(trial.words, trial.verdict == repro::Trial::Verdict::reproduced
                                 ? report::Tone::good
                                 : report::Tone::warning);
  document.print(invocation.out, "text", invocation.colour);
}

ExitStatus write_reproducer(const Invocation& invocation, const ReproArguments& arguments) {
  if (arguments.timeout && !(*arguments.timeout > 0 && *arguments.timeout <= 1e6)) {
    throw InputError("--timeout must be above 0 and at most 1000000 seconds");
  }
  const store::Store store = store::Store::open_to_read(invocation.database);
  const report::SignatureDetail detail =
      report::detail_of(store, signatures::find_signature(store, invocation.settings.policy,
                                                          arguments.signature, arguments.filter));
  const std::string& id = detail.group.signature.id;
  const Result& result = detail.example.result;
  const Failure& failure = detail.example.failure;
  const std::filesystem::path folder = arguments.folder;

  const Plan plan = result.plan.json.empty() ? Plan{} : unpacked(result.plan);
  std::vector<repro::Attachment> files = repro::write_kernels_and_inputs(plan, folder);
  for (const std::string& name :
       write_kept_files(store, detail.example.run, series_of(result), folder / "out"))
    files.push_back({"out/" + name, "the program left it"});
  std::optional<repro::Trial> trial;
  if (!result.plan.json.empty() && repro::stands_alone(plan)) {
    const double seconds = arguments.timeout.value_or(watchdog_seconds(failure));
    write_file(folder / "repro.c", repro::c_program(id, plan, failure, *result.target, seconds));
    files.insert(files.begin(), {"repro.c", "the whole case, with its kernels and inputs inside"});
    trial = arguments.no_try ? repro::Trial{.words = "Not tried."}
                             : repro::try_reproducer(folder / "repro.c", invocation.settings,
                                                     *result.target, failure.status, seconds);
  }
  write_file(folder / "report.md",
             repro::without_local_paths(
                 repro::bug_report(detail, files, trial),
                 {invocation.settings.file.parent_path(), std::filesystem::current_path()}));
  print_outcome(
      invocation, id, folder, files,
      trial.value_or(repro::Trial{
          .words = "This case is more than kernels, so it has no repro.c. To run it again:  " +
                   result.command}));
  return ExitStatus::fine;
}

}  // namespace

Subcommand repro_command() {
  const auto arguments = std::make_shared<ReproArguments>();
  return {
      .name = "repro",
      .summary = "Write a bug report and a C program that reproduces the failure",
      .examples = {"bench repro 3fa9c1d27b40 --out bug",
                   "bench repro 3fa9 --driver pocl-7.1 --out bug"},
      .formats = {"text", "json"},
      .options = {{"SIGNATURE", "", "An id from `bench crashes`, or the start of one",
                   &arguments->signature, true},
                  {"--out", "DIR", "The folder to write into", &arguments->folder, true},
                  {"--driver", "GLOB", "Take the failure from these drivers (repeatable)",
                   &arguments->filter.drivers},
                  {"--case", "GLOB", "Take it from these cases (repeatable)",
                   &arguments->filter.cases},
                  {"--timeout", "SECONDS", "What repro.c counts as a hang", &arguments->timeout},
                  {"--no-try", "", "Do not build and run repro.c", &arguments->no_try}},
      .run = [arguments](const Invocation& invocation) {
        return write_reproducer(invocation, *arguments);
      }};
}

}  // namespace clbench::cli
