
#include "harness/cli/record_options.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/judge/validate/output.hpp"
#include "harness/judge/validate/program.hpp"
#include "support/error.hpp"

namespace clbench::cli {
namespace {

struct ValidateArguments {
  std::string file;
  RecordArguments program;
  validate::Options options;
};

ExitStatus print_validation(const Invocation& invocation, const ValidateArguments& given) {
  const RecordArguments& program = given.program;
  if (given.file.empty() == program.request.command.empty())
    throw InputError(
        "name either a recording or a program, as in `bench validate bug.clrec` or `bench validate "
        "-- ./app`");
  if (!given.file.empty() && (!program.file.empty() || program.timeout || program.megabytes))
    throw InputError("--out, --timeout and --max-size apply to a program, not to a recording");
  validate::Options options = given.options;
  options.driver = program.driver;
  options.ends_deadlocks = !program.timeout;
  const validate::Validation validation =
      given.file.empty() ? validate::validate_program(record_request(invocation, program),
                                                      invocation.settings, options)
                         : validate::validate_recording(given.file, invocation.settings, options);
  if (invocation.format == "text") {
    validate::validation_document(validation).print(invocation.out, "text", invocation.colour);
  } else {
    invocation.out << (invocation.format == "json" ? validate::validation_json(validation)
                                                   : validate::validation_sarif(validation));
  }
  return validation.has_error() ? ExitStatus::act : ExitStatus::fine;
}

}  // namespace

Subcommand validate_command() {
  const auto given = std::make_shared<ValidateArguments>();
  RecordArguments& program = given->program;
  program.request.choices.bytes = 1'000'000'000;
  return {
      .name = "validate",
      .summary = "Finds a program's own misuse of the OpenCL API.",
      .description =
          "Give it either a program after `--`, or a recording. It finds a mistake even if the "
          "driver forgives it. The exit status is 1 for an error, and 0 if there are only "
          "warnings.",
      .page = "reference/validate.md",
      .examples = {"bench validate -- ./app input.dat", "bench validate bug.clrec",
                   "bench validate --portable-to rusticl --format sarif -- ctest"},
      .formats = {"text", "json", "sarif"},
      .options =
          {{"FILE", "", "Checks this file of `bench record` in place of a program.", &given->file},
           {"--driver", "NAME",
            "Runs the program on this driver. By default the program loads its usual drivers.",
            &program.driver},
           {"--portable-to", "NAME",
            "Warns of what would fail on this driver. NAME may also be a recording, whose device "
            "is then used. It can be repeated.",
            &given->options.portable_to},
           {"--out", "FILE", "Keeps the recording of the program in this file.", &program.file},
           {"--max-size", "MB", "Leaves out the calls that exceed this size. The default is 1000.",
            &program.megabytes},
           {"--timeout", "SECONDS",
            "Ends the program after this long. By default it is ended only after waiting ten "
            "seconds for a user event that nothing sets.",
            &program.timeout},
           {"--no-trace", "", "Takes no stacks. Use it for a program that cannot run under ptrace.",
            &program.no_trace}},
      .run = [given](const Invocation& invocation) { return print_validation(invocation, *given); },
      .program = &program.request.command};
}

}  // namespace clbench::cli
