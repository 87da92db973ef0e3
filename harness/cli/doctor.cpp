#include <memory>

#include "harness/cli/subcommands.hpp"
#include "harness/judge/setup/document.hpp"
#include "harness/judge/setup/examine.hpp"
#include "harness/run/drivers/worker_process.hpp"
#include "support/range.hpp"

namespace clbench::cli {
namespace {

struct DoctorArguments {
  setup::Request request;
  std::optional<double> timeout;
  std::optional<double> seconds;
};

ExitStatus examine_setup(const Invocation& invocation, const DoctorArguments& arguments) {
  setup::Request request = arguments.request;
  request.timeout = drivers::timeout_from(arguments.timeout.value_or(request.timeout.count()));
  request.program_limit =
      Seconds(within("--seconds", arguments.seconds, request.program_limit.count(), 0.1, 1e7));
  supervisor::Supervisor supervisor;
  const setup::Examination examination = setup::examine(supervisor, request);
  if (invocation.format == "json") {
    invocation.out << setup::examination_json(examination);
  } else {
    setup::examination_document(examination, invocation.format == "markdown")
        .print(invocation.out, invocation.format, invocation.colour);
  }
  return setup::has_error(examination.findings) ? ExitStatus::act : ExitStatus::fine;
}

}  // namespace

Subcommand doctor_command() {
  const auto given = std::make_shared<DoctorArguments>();
  return {
      .name = "doctor",
      .summary = "Says what is wrong with the OpenCL set-up, and how to mend it.",
      .description =
          "With a program after `--`, it runs the program once and examines the set-up that this "
          "program meets. It changes no setting. The exit status is 1 if it finds an error.",
      .page = "reference/doctor.md",
      .examples = {"bench doctor", "bench doctor -- python3 simulate.py",
                   "bench doctor --format markdown -- ./app"},
      .formats = {"text", "json", "markdown"},
      .options =
          {{"--timeout", "SECONDS",
            "Gives each driver this long to list its devices and run a small kernel. The default "
            "is 30.",
            &given->timeout},
           {"--seconds", "N",
            "Stops the program after this many seconds, which is no failure. The default is 30.",
            &given->seconds}},
      .run = [given](const Invocation& invocation) { return examine_setup(invocation, *given); },
      .program = &given->request.command};
}

}  // namespace clbench::cli
