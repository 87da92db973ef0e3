#include "harness/cli/files.hpp"

#include <fmt/format.h>
#include "harness/cli/stored_names.hpp"
#include "harness/cli/subcommands.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct FilesArguments {
  std::string run;
  std::string folder;
  std::vector<std::string> drivers;
  std::vector<std::string> cases;
};

ExitStatus write_files(const Invocation& invocation, const FilesArguments& arguments) {
  const store::Store store = store::Store::open_to_read(invocation.database);
  require_stored(store, arguments.drivers, arguments.cases);
  const Run run = store.find_run(arguments.run);
  bool any = false;
  for (const Request& request : run.requests) {
    for (const std::string& id : request.cases) {
      if (!passes_filter(arguments.drivers, request.driver) || !passes_filter(arguments.cases, id))
        continue;
      const auto folder = path_within(arguments.folder, request.driver + '/' + id);
      for (const std::string& name :
           write_kept_files(store, run.id, {id, key_of(request)}, folder)) {
        invocation.out << printable_line(path_within(folder, name).string()) << '\n';
        any = true;
      }
    }
  }
  if (any) return ExitStatus::fine;
  throw InputError(fmt::format(
      "run {} kept no such files; only a program that fails keeps what it left in {{clbench.out}}",
      run.id));
}

}  // namespace

std::vector<std::string> write_kept_files(const store::Store& store, RunId run, Series series,
                                          const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (auto end = series.case_id.size(); names.empty() && end != std::string::npos;
       end = series.case_id.rfind('/')) {
    series.case_id.resize(end);
    for (const KeptFile& file :
         store.result(run, series, store::Depth::evidence).value_or(Result{}).files) {
      write_file(path_within(folder, file.name), file.content);
      names.push_back(file.name);
    }
  }
  return names;
}

Subcommand files_command() {
  const auto arguments = std::make_shared<FilesArguments>();
  return {.name = "files",
          .summary = "Write out the files that a run's failing programs left",
          .examples = {"bench files --out left",
                       "bench files nightly --driver pocl-7.1 --case command/my-app --out left"},
          .options = {{"RUN", "", "A run's id or label (default: the newest run)", &arguments->run},
                      {"--out", "DIR", "Write them here, in a folder for each driver and case",
                       &arguments->folder, true},
                      {"--driver", "GLOB", "Only these drivers (repeatable)", &arguments->drivers},
                      {"--case", "GLOB", "Only these programs (repeatable)", &arguments->cases}},
          .run = [arguments](const Invocation& invocation) {
            return write_files(invocation, *arguments);
          }};
}

}  // namespace clbench::cli
