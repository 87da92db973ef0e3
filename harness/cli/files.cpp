#include "harness/cli/files.hpp"

#include <fmt/format.h>
#include "harness/cli/stored_names.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/profile_rounds.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/output.hpp"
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
  std::vector<KeptFile> files;
  for (const Request& request : run.requests) {
    for (const std::string& id : request.cases) {
      if (!passes_filter(arguments.drivers, request.driver) || !passes_filter(arguments.cases, id))
        continue;
      if (is_profile_case(id)) continue;  // Its file holds times, and no program left it.
      for (KeptFile& file : kept_files(store, run.id, {id, key_of(request)})) {
        file.name = path_within(path_within({}, request.driver + '/' + id), file.name).string();
        files.push_back(std::move(file));
      }
    }
  }
  OutputFolder folder(arguments.folder, OutputKind::program_files);
  for (const KeptFile& file : files) folder.require_writable(file.name, file.content);
  for (const KeptFile& file : files)
    invocation.out << printable_line(folder.write(file.name, file.content).string()) << '\n';
  if (!files.empty()) return ExitStatus::fine;
  throw InputError(
      fmt::format("run {} has no files of these drivers and cases. Files are kept only when a "
                  "program fails, and only from its folder {{clbench.out}}",
                  run.id));
}

}  // namespace

std::vector<KeptFile> kept_files(const store::Store& store, RunId run, Series series) {
  std::vector<KeptFile> files;
  for (auto end = series.case_id.size(); files.empty() && end != std::string::npos;
       end = series.case_id.rfind('/')) {
    series.case_id.resize(end);
    files = store.result(run, series, store::Depth::evidence).value_or(Result{}).files;
  }
  return files;
}

std::vector<std::string> write_kept_files(const store::Store& store, RunId run, Series series,
                                          const std::filesystem::path& folder) {
  const std::vector<KeptFile> files = kept_files(store, run, std::move(series));
  std::vector<std::string> names;
  if (files.empty()) return names;
  OutputFolder output(folder, OutputKind::program_files);
  for (const KeptFile& file : files) output.require_writable(file.name, file.content);
  for (const KeptFile& file : files) output.write(names.emplace_back(file.name), file.content);
  return names;
}

Subcommand files_command() {
  const auto arguments = std::make_shared<FilesArguments>();
  return {
      .name = "files",
      .summary = "Writes out the files that a run's failing programs left.",
      .description =
          "When a program fails under `bench run`, the database keeps the files that it wrote into "
          "the folder `{clbench.out}`.",
      .page = "reference/programs.md",
      .examples = {"bench files --out left",
                   "bench files nightly --driver pocl-7.1 --case command/my-app --out left"},
      .options = {{"RUN", "", "Names a run by its id or its label. The default is the newest run.",
                   &arguments->run},
                  {"--out", "DIR", "Writes the files here, in a folder for each driver and case.",
                   &arguments->folder, true},
                  {"--driver", "GLOB",
                   "Keeps only the drivers whose names match. It can be repeated.",
                   &arguments->drivers},
                  {"--case", "GLOB", "Keeps only the cases whose ids match. It can be repeated.",
                   &arguments->cases}},
      .run = [arguments](const Invocation& invocation) {
        return write_files(invocation, *arguments);
      }};
}

}  // namespace clbench::cli
