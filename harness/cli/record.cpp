#include "harness/capture/program/record.hpp"
#include <fmt/format.h>
#include "harness/capture/program/document.hpp"
#include "harness/cli/record_options.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/format.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

ExitStatus record_once(const Invocation& invocation, const RecordArguments& arguments) {
  if (arguments.request.command.empty())
    throw InputError("name the program after --, as in `bench record --out bug.clrec -- ./app`");
  const recording::RecordRequest request = record_request(invocation, arguments);
  recording::record_program(request);
  if (invocation.format == "json") {
    invocation.out << recording::recording_json(request.file, invocation.settings.policy);
  } else {
    // Stdout belongs to the program.
    invocation.log << '\n';
    recording::recording_document(request.file, invocation.settings.policy, true)
        .print(invocation.log, "text", false);
  }
  invocation.log << printable(fmt::format(
      "Wrote {} ({} MB). It holds the program's command line, its calls, its kernels' source "
      "and data, and its last output if it failed; "
      "of the environment, only the drivers' variables.\n`bench replay {}` runs its "
      "launches and its calls on every driver.\n",
      arguments.file, report::format_number(static_cast<double>(file_size(request.file)) / 1e6),
      shell_quoted(arguments.file)));
  return ExitStatus::fine;
}

}  // namespace

Subcommand record_command() {
  const auto given = std::make_shared<RecordArguments>();
  return {
      .name = "record",
      .summary = "Run the program after -- once, and write what it did in OpenCL to a file",
      .examples = {"bench record --out bug.clrec -- python3 simulate.py",
                   "bench record --out fft.clrec --driver pocl-7.1 --kernel 'fft*' -- ./app"},
      .formats = {"text", "json"},
      .options = {{"--out", "FILE", "The recording to write", &given->file, true},
                  {"--driver", "NAME",
                   "Run the program on this driver (default: the one that it would load)",
                   &given->driver},
                  {"--kernel", "GLOB", "Only launches of these kernels (repeatable)",
                   &given->request.choices.kernels},
                  {"--launches", "N",
                   "Distinct launches to keep of each kernel, and about as many again from later "
                   "(default: 4)",
                   &given->launches},
                  {"--max-size", "MB", "Leave out launches beyond this size (default: 150)",
                   &given->megabytes},
                  {"--calls-only", "",
                   "Keep the calls but no snapshots of launches, so that nothing is made to wait",
                   &given->request.choices.calls_only},
                  {"--timeout", "SECONDS",
                   "End the program as a hang after this long (default: never)", &given->timeout},
                  {"--no-trace", "", "Take no stacks, for a program that cannot run under ptrace",
                   &given->no_trace}},
      .run = [given](const Invocation& invocation) { return record_once(invocation, *given); },
      .program = &given->request.command};
}

}  // namespace clbench::cli
