#include "harness/investigate/profile/profile.hpp"

#include <unistd.h>

#include "harness/cli/flag_values.hpp"
#include "harness/cli/subcommands.hpp"

namespace clbench::cli {
namespace {

struct ProfileArguments {
  std::string file;
  std::string trace_file;
  bool all = false;
  profile::ProfileRequest request;
};

ExitStatus print_profile(const Invocation& invocation, ProfileArguments given) {
  given.request.recording = given.file;
  given.request.trace_file = given.trace_file;
  const auto [program, context] =
      profile::profile_recording(given.request, invocation.settings, invocation.database,
                                 invocation.log, isatty(STDERR_FILENO) != 0);
  if (invocation.format == "json") {
    invocation.out << report::profile_json(program, context);
  } else {
    report::profile_document(program, context, given.all)
        .print(invocation.out, invocation.format, invocation.colour);
  }
  const std::size_t timed = report::timed_devices(program).size();
  if (timed == 0) throw InputError("nothing was timed: no driver replayed all of the calls");
  return timed == program.devices.size() ? ExitStatus::fine : ExitStatus::act;
}

}  // namespace

Subcommand profile_command() {
  const auto given = std::make_shared<ProfileArguments>();
  matrix::RunArguments& run = given->request.run;
  return {
      .name = "profile",
      .summary = "Shows where a recorded program's time goes, and why a driver is slower.",
      .description =
          "It replays all of the recording's calls on each driver, in alternating rounds, and "
          "stores them as a run. The exit status is 0 if every device has a time, whatever the "
          "verdict.",
      .page = "reference/profile.md",
      .examples = {"bench profile app.clrec",
                   "bench profile app.clrec --driver pocl-6.0 --driver pocl-7.1 --trace app.json"},
      .formats = {"text", "json", "markdown"},
      .options =
          {{"FILE", "",
            "Times this file of `bench record`. Its kernels run as native code on CPU drivers.",
            &given->file, true},
           {"--driver", "NAME",
            "Times only this driver. It can be repeated, and the others are set against the first.",
            &run.selection.drivers},
           {"--device", "cpu|gpu|INDEX|GLOB", "Times only these devices. It can be repeated.",
            &run.selection.devices},
           {"--warm-cache", "",
            "Starts each round with the kernel cache of an earlier replay, not with an empty one.",
            &given->request.has_warm_cache},
           {"--serial", "",
            "Waits for each command, and times it by the host's clock. This is the default if a "
            "driver's event times are fake.",
            &given->request.is_serial},
           {"--trace", "FILE", "Writes the first round as a timeline that Perfetto opens.",
            &given->trace_file},
           {"--all", "", "Prints every entry, not only the longest.", &given->all},
           {"--rounds", "N",
            "Times exactly N rounds. By default they go on until the verdict is clear, or to 10 "
            "for one driver.",
            &run.flags.rounds},
           {"--budget", "SECONDS",
            "Adds no round after this long, for each two drivers. The default is 120.",
            &run.flags.budget},
           threshold_option(run.flags.threshold),
           {"--timeout", "SECONDS",
            "Gives up a replay if one call takes this long. The default is 60.",
            &run.flags.timeout},
           {"--memory-limit", "MB", "Limits a replay's memory. The default is 90% of what is free.",
            &run.flags.memory_limit},
           {"--label", "TEXT", "Names the run. Other commands accept the name in place of its id.",
            &run.label},
           {"--resume", "", "Times an interrupted profile again, as the same run.", &run.resume},
           {"--host", "NAME",
            "Names this machine. The default is made of its CPU, cores and architecture.",
            &run.host},
           {"--no-trace", "", "Takes no stacks, so that a debugger can attach to the workers.",
            &run.flags.no_trace}},
      .run = [given](const Invocation& invocation) { return print_profile(invocation, *given); }};
}

}  // namespace clbench::cli
