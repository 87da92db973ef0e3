#include <fmt/format.h>

#include "harness/cli/subcommands.hpp"
#include "results/report/format.hpp"
#include "results/store/store.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct ExcludeArguments {
  std::string run;
  bool undo = false;
};

ExitStatus run_exclude(const ExcludeArguments& arguments, const Invocation& invocation) {
  if (arguments.run.empty())
    throw InputError("name a run by its id or its label; `bench runs` lists them");
  // Reading first means that a mistyped --db creates no file.
  const Run run = store::Store::open_to_read(invocation.database).find_run(arguments.run);
  store::Store::open_to_write(invocation.database).set_excluded(run.id, !arguments.undo);
  invocation.out << printable_line(report::run_title(run))
                 << (arguments.undo
                         ? " counts in history again\n"
                         : fmt::format(
                               " is left out of history; `bench exclude --undo {}` puts it back\n",
                               run.id));
  return ExitStatus::fine;
}

}  // namespace

Subcommand exclude_command() {
  const auto arguments = std::make_shared<ExcludeArguments>();
  return {.name = "exclude",
          .summary = "Leaves a spoiled run out of the history, or puts it back.",
          .description =
              "The run stays in the database, but `bench history` and `bench gate` pass over it.",
          .page = "reference/comparing.md",
          .examples = {"bench exclude 41", "bench exclude --undo 41"},
          .options = {{"RUN", "", "Names the run by its id or its label.", &arguments->run, true},
                      {"--undo", "", "Puts the run back.", &arguments->undo}},
          .run = [arguments](const Invocation& invocation) {
            return run_exclude(*arguments, invocation);
          }};
}

}  // namespace clbench::cli
