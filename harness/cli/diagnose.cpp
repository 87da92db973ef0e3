#include "harness/investigate/diagnose/diagnose.hpp"

#include <memory>

#include "harness/cli/subcommands.hpp"
#include "harness/investigate/diagnose/document.hpp"
#include "support/range.hpp"

namespace clbench::cli {
namespace {

struct DiagnoseArguments {
  std::vector<std::string> command;
  std::string file;
  std::string folder = "diagnosis";
  std::optional<double> minutes;
};

ExitStatus print_diagnosis(const Invocation& invocation, const DiagnoseArguments& given) {
  const diagnose::Diagnosis diagnosis = diagnose::diagnose(
      {.command = given.command,
       .recording = given.file,
       .folder = given.folder,
       .time = Seconds(60 * within("--minutes", given.minutes, 10.0, 0.01, 1e5))},
      invocation.settings, invocation.log);
  if (invocation.format == "json") {
    invocation.out << diagnose::diagnosis_json(diagnosis);
  } else {
    invocation.log << std::endl;
    diagnose::diagnosis_document(diagnosis).print(invocation.out, invocation.format,
                                                  invocation.colour);
  }
  return diagnosis.conclusion.party == diagnose::Party::none ? ExitStatus::fine : ExitStatus::act;
}

}  // namespace

Subcommand diagnose_command() {
  const auto given = std::make_shared<DiagnoseArguments>();
  return {
      .name = "diagnose",
      .summary = "Says whether the set-up, the program or the driver is at fault.",
      .description =
          "Give it either a program after `--`, or a recording. It runs the program several times, "
          "and takes an exit status other than 0 for a failure. It ends with a verdict, the "
          "reason, and what to do. The exit status is 0 only if it finds no fault.",
      .page = "reference/diagnose.md",
      .examples = {"bench diagnose -- python3 simulate.py",
                   "bench diagnose --out bug --minutes 30 bug.clrec"},
      .formats = {"text", "json", "markdown"},
      .options =
          {{"FILE", "", "Diagnoses this file of `bench record` in place of a program.",
            &given->file},
           {"--out", "DIR", "Writes the evidence into this folder. The default is `diagnosis`.",
            &given->folder},
           {"--minutes", "N",
            "Stops after this many minutes, and says what is known by then. The default is 10.",
            &given->minutes}},
      .run = [given](const Invocation& invocation) { return print_diagnosis(invocation, *given); },
      .program = &given->command};
}

}  // namespace clbench::cli
