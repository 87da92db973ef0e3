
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
      .summary = "Find a program's own misuse of OpenCL, in a recording or in the program after --",
      .examples = {"bench validate -- ./app input.dat", "bench validate bug.clrec",
                   "bench validate --portable-to rusticl --format sarif -- ctest"},
      .formats = {"text", "json", "sarif"},
      .options =
          {{"FILE", "", "A file of `bench record`", &given->file},
           {"--driver", "NAME", "Run it on this driver (default: the one that it would load)",
            &program.driver},
           {"--portable-to", "NAME",
            "Warn of what would fail on this driver, or on a recording's device (repeatable)",
            &given->options.portable_to},
           {"--out", "FILE", "Keep the recording of the program", &program.file},
           {"--max-size", "MB", "Leave out calls beyond this size (default: 1000)",
            &program.megabytes},
           {"--timeout", "SECONDS",
            "End the program as a hang after this long (default: only if it waits for a user event "
            "that nothing sets)",
            &program.timeout},
           {"--no-trace", "", "Take no stacks, for a program that cannot run under ptrace",
            &program.no_trace}},
      .run = [given](const Invocation& invocation) { return print_validation(invocation, *given); },
      .program = &program.request.command};
}

}  // namespace clbench::cli
