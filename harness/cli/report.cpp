#include "harness/cli/gate_flags.hpp"
#include "harness/cli/stored_names.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/web/site.hpp"
#include "support/error.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct ReportArguments {
  std::string run;
  std::string folder;
  GateFlags flags;
};

ExitStatus report_on_run(const Invocation& invocation, const ReportArguments& arguments) {
  if (arguments.folder.empty()) throw InputError("--out needs the name of a folder");
  OutputFolder folder(arguments.folder, OutputKind::web_report);
  store::Store store = store::Store::open_to_read(invocation.database);
  report::write_site(store, store.find_run(arguments.run).id, arguments.flags.options(invocation),
                     {std::filesystem::current_path(), file_flags(invocation)}, folder);
  invocation.out << printable_line((folder.path() / "index.html").string()) << '\n';
  return ExitStatus::fine;
}

}  // namespace

Subcommand report_command() {
  const auto arguments = std::make_shared<ReportArguments>();
  return {
      .name = "report",
      .summary = "Writes a run, its changes and its history as static web pages.",
      .page = "reference/reports.md",
      .examples = {"bench report --out report", "bench report nightly --out public"},
      .options = {{"RUN", "", "Names a run by its id or its label. The default is the newest run.",
                   &arguments->run},
                  {"--out", "DIR", "Writes the pages into this folder.", &arguments->folder, true},
                  arguments->flags.nights_option(),
                  threshold_option(arguments->flags.threshold)},
      .run = [arguments](const Invocation& invocation) {
        return report_on_run(invocation, *arguments);
      }};
}

}  // namespace clbench::cli
