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
  const auto calls = recording::record_program(request);
  if (invocation.format == "json") {
    invocation.out << recording::recording_json(request.file, invocation.settings.policy, calls);
  } else {
    // Stdout belongs to the program.
    invocation.log << '\n';
    recording::recording_document(request.file, invocation.settings.policy, true, calls)
        .print(invocation.log, "text", false);
  }
  invocation.log << printable(fmt::format(
      "Wrote {} ({} MB).\n"
      "It holds the program's command line, its calls, and its kernels' source and data.\n"
      "It holds the program's last output if that failed, and no variable but the drivers'.\n"
      "`bench replay {}` runs it on every driver.\n",
      arguments.file, report::format_number(static_cast<double>(file_size(request.file)) / 1e6),
      shell_quoted(arguments.file)));
  return ExitStatus::fine;
}

}  // namespace

Subcommand record_command() {
  const auto given = std::make_shared<RecordArguments>();
  return {
      .name = "record",
      .summary = "Runs a program once, and keeps its OpenCL work in a file.",
      .description =
          "The program follows `--`, and needs no change. The file holds its calls and a sample of "
          "its kernel launches, with their source and data. The exit status is 0 once the file is "
          "written, however the program ended.",
      .page = "reference/recording.md",
      .examples = {"bench record --out bug.clrec -- python3 simulate.py",
                   "bench record --out fft.clrec --driver pocl-7.1 --kernel 'fft*' -- ./app"},
      .formats = {"text", "json"},
      .options =
          {{"--out", "FILE",
            "Writes the recording to this file. It replaces only another recording.", &given->file,
            true},
           {"--driver", "NAME",
            "Runs the program on this driver. By default the program loads its usual drivers.",
            &given->driver},
           {"--kernel", "GLOB",
            "Keeps launches only of the kernels whose names match. It can be repeated.",
            &given->request.choices.kernels},
           {"--launches", "N",
            "Keeps the first N distinct launches of each kernel, and some later ones. The default "
            "is 4.",
            &given->launches},
           {"--max-size", "MB",
            "Leaves out the launches and calls that exceed this size. The default is 150.",
            &given->megabytes},
           {"--calls-only", "",
            "Keeps the calls but no launches, so that the recorder adds no wait.",
            &given->request.choices.calls_only},
           {"--timeout", "SECONDS",
            "Ends the program after this long, and records that it hung. By default there is no "
            "limit.",
            &given->timeout},
           {"--no-trace", "", "Takes no stacks. Use it for a program that cannot run under ptrace.",
            &given->no_trace}},
      .run = [given](const Invocation& invocation) { return record_once(invocation, *given); },
      .program = &given->request.command};
}

}  // namespace clbench::cli
