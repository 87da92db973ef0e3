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
      .summary = "Say whether the set-up, the program after -- or the driver is at fault",
      .examples = {"bench diagnose -- python3 simulate.py",
                   "bench diagnose --out bug --minutes 30 bug.clrec"},
      .formats = {"text", "json", "markdown"},
      .options = {{"FILE", "", "A file of `bench record`, in place of a program", &given->file},
                  {"--out", "DIR", "The folder to write into (default: diagnosis)", &given->folder},
                  {"--minutes", "N", "Say what is known after this long (default: 10)",
                   &given->minutes}},
      .run = [given](const Invocation& invocation) { return print_diagnosis(invocation, *given); },
      .program = &given->command};
}

}  // namespace clbench::cli
