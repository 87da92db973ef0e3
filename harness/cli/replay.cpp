#include "harness/capture/recording/cases.hpp"
#include "harness/cli/run_cases.hpp"
#include "harness/cli/subcommands.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

ExitStatus replay(const Invocation& invocation, RunCommandLine& line,
                  const std::filesystem::path& file) {
  const auto recording = std::make_shared<recording::RecordingFile>(file);
  if (recording->launches().empty() && recording->trace_count() == 0)
    throw InputError(file.string() + " holds no launch and no call; `bench show` says why");
  std::vector<Case> cases = recording::recording_cases(recording, absolute(file), {});
  for (Case& test : cases)
    test.command_line = {"replay", shell_words({"--case", glob_escaped(test.id), absolute(file)})};
  matrix::Selection& selection = line.arguments.selection;
  if (!selection.suite.empty())
    throw InputError("--suite does not apply to a recording; use --case to choose among its cases");
  if (selection.cases.empty()) selection.cases = {glob_escaped(recording::id_of(file)) + "/*"};
  return run_cases(invocation, line, cases, [&](const std::vector<Result>& results) {
    return recording::explanation_of(recording->summary(), results);
  });
}

}  // namespace

Subcommand replay_command() {
  auto given = std::make_shared<RunCommandLine>();
  auto file = std::make_shared<std::string>();
  std::vector<Option> options = run_options(*given);
  options.insert(options.begin(), {"FILE", "",
                                   "Names a file of `bench record`. Its kernels run as native code "
                                   "on a CPU driver, so trust it as you would a program.",
                                   file.get(), true});
  return {
      .name = "replay",
      .summary = "Runs a recording on each driver, and says which driver is wrong.",
      .description =
          "Each recorded launch is a case, and the program's calls are one more. The results are "
          "stored like those of `bench run`. With `--rounds 0` nothing is timed, which is much "
          "quicker. The exit status is 1 if a case fails, or if no case explains the recorded "
          "program's failure.",
      .page = "reference/recording.md",
      .examples = {"bench replay bug.clrec", "bench replay bug.clrec --rounds 0 --case '*-fft'"},
      .formats = {"text", "json", "markdown"},
      .options = std::move(options),
      .run = [given, file](const Invocation& invocation) {
        return replay(invocation, *given, *file);
      }};
}

}  // namespace clbench::cli
