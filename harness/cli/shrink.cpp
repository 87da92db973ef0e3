#include "harness/cli/failure_options.hpp"
#include "harness/cli/print_reproducer.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/investigate/shrink/stored_failure.hpp"
#include "support/range.hpp"

namespace clbench::cli {
namespace {

struct ShrinkArguments {
  std::string signature;
  std::string folder;
  signatures::FailureFilter filter;
  std::optional<double> minutes;
  std::optional<int> jobs;
  bool hang_device = false;
};

ExitStatus print_shrunk(const Invocation& invocation, const ShrinkArguments& given) {
  shrink::ShrinkOptions options{.hang_device = given.hang_device};
  if (given.minutes)
    options.time = Seconds(60 * within("--minutes", given.minutes, 0.0, 0.001, 1e5));
  if (given.jobs) options.threads = within("--jobs", given.jobs, 1, 1, 256);
  repro::Reproducer reproducer{stored_failure(invocation, given.signature, given.filter),
                               {given.folder, OutputKind::shrunk_bug_report}};
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor};
  const shrink::Extent extent =
      shrink::shrink_to_folder(context, invocation.settings, options, reproducer, invocation.log);
  const std::string unit = extent.of_calls ? "calls" : "lines";
  print_reproducer(invocation, reproducer,
                   {{unit + "_before", extent.size_before},
                    {unit + "_after", extent.size_after},
                    {"finished", !extent.stopped}});
  return ExitStatus::fine;
}

}  // namespace

Subcommand shrink_command() {
  const auto given = std::make_shared<ShrinkArguments>();
  return {
      .name = "shrink",
      .summary = "Reduces a failure to a few lines or calls, and writes its report.",
      .description =
          "It writes the same files as `bench repro`, for the smallest valid case that still has "
          "the bug. At Ctrl-C it writes the smallest case so far.",
      .page = "reference/bug-reports.md",
      .examples = {"bench shrink 3fa9c1d27b40 --out bug",
                   "bench shrink 3fa9 --driver pocl-7.1 --minutes 10 --out bug"},
      .formats = {"text", "json"},
      .options =
          {signature_option(given->signature),
           {"--out", "DIR",
            "Writes the report into this folder. If an earlier run was stopped there, it goes on "
            "from that.",
            &given->folder, true},
           driver_filter_option(given->filter),
           case_filter_option(given->filter),
           {"--minutes", "N",
            "Stops after this many minutes. By default it stops when nothing more can be removed.",
            &given->minutes},
           {"--jobs", "N",
            "Tries N candidates at once. The default is the number of cores, up to 8, or 1 on a "
            "GPU.",
            &given->jobs},
           {"--hang-device", "",
            "Allows shrinking a hang on a device that is not a CPU. That can take the device down.",
            &given->hang_device}},
      .run = [given](const Invocation& invocation) { return print_shrunk(invocation, *given); }};
}

}  // namespace clbench::cli
