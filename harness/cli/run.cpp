
#include <algorithm>

#include "harness/cli/run_cases.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/config/user_cases.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

/// The one case of `bench run -- PROGRAM`, which it also selects.
Case program_case(const std::vector<std::string>& argv, matrix::Selection& selection) {
  if (!selection.suite.empty() || !selection.cases.empty())
    throw InputError(
        "a program after -- is the only case of its run, so leave out --suite and --case");
  Case test = config::command_case({std::filesystem::path(argv.front()).filename(),
                                    {.argv = argv, .cwd = std::filesystem::current_path() / ""}});
  test.command_line = {"run", "-- " + shell_words(argv)};
  selection.cases = {glob_escaped(test.id)};
  return test;
}

}  // namespace

Subcommand run_command() {
  auto given = std::make_shared<RunCommandLine>();
  auto program = std::make_shared<std::vector<std::string>>();
  return {
      .name = "run",
      .summary = "Runs cases or a program on each driver, and stores the results.",
      .description =
          "With no flags it runs the smoke suite. A program after `--` takes the place of the "
          "cases. Drivers that run together are timed side by side, which lets `bench compare` "
          "find small changes. The exit status is 1 if a case fails and no `[[expect]]` entry "
          "accepts that.",
      .page = "reference/running.md",
      .examples = {"bench run", "bench run --driver pocl-3.1 --driver pocl-7.1 --case 'matmul/*'",
                   "bench run --suite nightly --label 2026-03-01 --shard 1/4",
                   "bench run -- python3 simulate.py --steps 10"},
      .formats = {"text", "json", "markdown"},
      .options = run_options(*given),
      .run =
          [given, program](const Invocation& invocation) {
            return run_cases(invocation, *given,
                             program->empty()
                                 ? config::all_cases(invocation.settings)
                                 : std::vector{program_case(*program, given->arguments.selection)});
          },
      .program = program.get()};
}

}  // namespace clbench::cli
