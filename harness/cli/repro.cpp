#include <fmt/format.h>

#include "harness/cli/failure_options.hpp"
#include "harness/cli/files.hpp"
#include "harness/cli/print_reproducer.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/investigate/repro/misuse.hpp"

namespace clbench::cli {
namespace {

struct ReproArguments {
  std::string signature;
  std::string folder;
  signatures::FailureFilter filter;
  std::optional<double> timeout;
  bool no_try = false;
  bool no_workaround = false;
};

ExitStatus write_repro(const Invocation& invocation, const ReproArguments& arguments) {
  if (arguments.timeout && !(*arguments.timeout > 0 && *arguments.timeout <= 1e6)) {
    throw InputError("--timeout must be above 0 and at most 1000000 seconds");
  }
  const store::Store store = store::Store::open_to_read(invocation.database);
  repro::Reproducer reproducer{stored_failure(invocation, arguments.signature, arguments.filter),
                               {arguments.folder, OutputKind::bug_report}};
  const signatures::Example& example = reproducer.detail.example;
  repro::rule_out_misuse(invocation.settings, !arguments.no_try, reproducer, invocation.log);
  for (const std::string& name : write_kept_files(store, example.run, series_of(example.result),
                                                  reproducer.folder.path() / "out"))
    reproducer.files.push_back({"out/" + name, "the program left it"});
  reproducer.workarounds =
      store.workarounds(reproducer.detail.group.signature.id, example.result.target->driver);
  supervisor::Supervisor supervisor;
  jobs::RunContext context{supervisor};
  repro::write_reproducer(context, invocation.settings,
                          {arguments.timeout, !arguments.no_try, !arguments.no_workaround},
                          reproducer, invocation.log);
  print_reproducer(invocation, reproducer);
  return ExitStatus::fine;
}

}  // namespace

Subcommand repro_command() {
  const auto arguments = std::make_shared<ReproArguments>();
  return {
      .name = "repro",
      .summary = "Writes a bug report, with a C program that shows the failure.",
      .description =
          "The report needs no clbench to run. The command also builds and tries the C program, "
          "and looks for a workaround.",
      .page = "reference/bug-reports.md",
      .examples = {"bench repro 3fa9c1d27b40 --out bug",
                   "bench repro 3fa9 --driver pocl-7.1 --out bug"},
      .formats = {"text", "json"},
      .options = {signature_option(arguments->signature),
                  {"--out", "DIR", "Writes the report into this folder.", &arguments->folder, true},
                  driver_filter_option(arguments->filter),
                  case_filter_option(arguments->filter),
                  {"--timeout", "SECONDS", "Sets how long repro.c waits before it reports a hang.",
                   &arguments->timeout},
                  {"--no-try", "", "Runs nothing: neither repro.c nor the search for a workaround.",
                   &arguments->no_try},
                  {"--no-workaround", "", "Leaves out the search for a workaround.",
                   &arguments->no_workaround}},
      .run = [arguments](const Invocation& invocation) {
        return write_repro(invocation, *arguments);
      }};
}

}  // namespace clbench::cli
