#include "harness/cli/gate_flags.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/web/site.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct ReportArguments {
  std::string run;
  std::string folder;
  GateFlags flags;
};

ExitStatus report_on_run(const Invocation& invocation, const ReportArguments& arguments) {
  if (arguments.folder.empty()) throw InputError("--out needs a folder's name");
  store::Store store = store::Store::open_to_read(invocation.database);
  const std::filesystem::path folder = arguments.folder;
  report::write_site(store, store.find_run(arguments.run).id, arguments.flags.options(invocation),
                     folder);
  invocation.out << printable_line((folder / "index.html").string()) << '\n';
  return ExitStatus::fine;
}

}  // namespace

Subcommand report_command() {
  const auto arguments = std::make_shared<ReportArguments>();
  return {.name = "report",
          .summary = "Write a run, its changes and its history as static web pages",
          .examples = {"bench report --out report", "bench report nightly --out public"},
          .options = {{"RUN", "", "A run's id or label (default: the newest run)", &arguments->run},
                      {"--out", "DIR", "The folder for the pages", &arguments->folder, true},
                      arguments->flags.nights_option(),
                      threshold_option(arguments->flags.threshold)},
          .run = [arguments](const Invocation& invocation) {
            return report_on_run(invocation, *arguments);
          }};
}

}  // namespace clbench::cli
