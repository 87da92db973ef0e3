#include "harness/investigate/repro/misuse.hpp"

#include <fmt/format.h>

#include "harness/investigate/reproduce/stored_bug.hpp"
#include "harness/judge/validate/output.hpp"
#include "harness/judge/validate/program.hpp"
#include "harness/run/jobs/command.hpp"
#include "results/report/format.hpp"
#include "support/text.hpp"

namespace clbench::repro {
namespace {

/// Runs the command as `bench run` does, but under the layer.
validate::Validation validate_command(const config::Settings& settings,
                                      const signatures::Example& example) {
  const TemporaryFolder folder;
  recording::RecordRequest request;
  {
    supervisor::Supervisor supervisor;
    jobs::RunContext context{supervisor};
    const jobs::Runner runner = reproduce::runner_for(context, example, settings);
    const Recipe recipe = reproduce::recipe_of(example, settings, runner.device().facts);
    const auto* command = std::get_if<Command>(&recipe);
    if (command == nullptr) throw InputError("the case is no longer a command");
    jobs::Task task{
        .driver = &runner.driver(), .device = &runner.device(), .limits = runner.limits()};
    if (command->timeout_s) task.limits.timeout = Seconds(*command->timeout_s);
    request = {.command = command->argv, .driver = runner.driver(), .limits = task.limits};
    request.background = jobs::command_spec(task, *command, folder.path());
  }
  return validate::validate_program(std::move(request), settings);
}

}  // namespace

void rule_out_misuse(const config::Settings& settings, bool may_run, Reproducer& reproducer,
                     std::ostream& log) {
  const signatures::Example& example = reproducer.detail.example;
  if (example.failure.activity.phase != Phase::command) return;
  report::Document& report = reproducer.findings;
  validate::Validation validation;
  try {
    if (!may_run) throw InputError("nothing was run");
    log << "Running the program once more, to check it for misuse of OpenCL.\n";
    validation = validate_command(settings, example);
  } catch (const InputError& error) {
    return report.line(fmt::format("The program was not checked for misuse of OpenCL: {}. `bench "
                                   "validate -- PROGRAM` does that.",
                                   error.what()),
                       report::Tone::warning);
  }
  // In a suite, a mistake may well belong to another test than the one whose values are wrong.
  const bool is_one_test = !example.failure.test.empty() && example.failure.status == Status::wrong;
  if (const validate::Finding* misuse = validation.first_undefined();
      misuse != nullptr && !is_one_test)
    throw InputError(
        printable_line(fmt::format("no bug report is written, because the program misuses OpenCL, "
                                   "and after that a driver may do anything: {}. {} "
                                   "`bench validate -- PROGRAM` lists every finding",
                                   validate::finding_line(*misuse), misuse->mend)));
  std::string errors;
  for (const validate::Finding& finding : validation.findings) {
    const bool may_matter = finding.kind != "leak" && finding.kind != "portability";
    if (may_matter)
      errors += fmt::format("{}: {}\n", finding.is_error ? "error" : "warning",
                            validate::finding_line(finding));
  }
  report.block(errors, "What `bench validate` finds in the program");
  if (errors.empty())
    report.line(fmt::format("`bench validate` found no misuse of OpenCL in the program's {}{}.",
                            validation.calls_left_out > 0 ? "first " : "",
                            report::counted(validation.calls, "call")));
}

}  // namespace clbench::repro
