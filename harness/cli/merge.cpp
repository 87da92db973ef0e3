#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/subcommands.hpp"
#include "results/report/format.hpp"
#include "results/report/views/wording.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct MergeArguments {
  std::vector<std::string> files;
  bool shards = false;
};

/// Reads the whole file, so that damage shows before anything is merged.
bool is_sound_shard(const Invocation& invocation, const std::string& file) {
  try {
    const store::Store shard = store::Store::open_to_read(file);
    for (const Run& run : shard.runs()) shard.listed_results(run.id, store::Depth::evidence);
    return true;
  } catch (const InputError& error) {
    invocation.log << "warning: a shard is left out: " << printable_line(error.what()) << '\n';
    return false;
  }
}

ExitStatus merge_files(const Invocation& invocation, const MergeArguments& arguments) {
  std::vector<std::string> files = arguments.files;
  std::erase_if(files, [&](const std::string& file) {
    return arguments.shards && !is_sound_shard(invocation, file);
  });
  if (files.empty()) throw InputError("none of the shards can be read, so nothing was merged");
  // Before the database is made, so that a mistyped name leaves nothing behind.
  std::set<std::string> parts;
  for (const std::string& file : files) {
    for (const Run& run : store::Store::open_to_read(file).runs()) parts.insert(run.key);
  }
  store::Store store = store::Store::open_to_write(invocation.database);
  const store::MergeCounts added =
      store.merge({files.begin(), files.end()},
                  arguments.shards ? store::SecondTry::join : store::SecondTry::refuse);
  if (invocation.format == "json") {
    invocation.out << fmt::format("{{\"runs_added\": {}, \"results_added\": {}}}\n", added.runs,
                                  added.results);
  } else {
    invocation.out << fmt::format("Added {} and {} to {}.\n", report::counted(added.runs, "run"),
                                  report::counted(added.results, "result"),
                                  printable_line(invocation.database.string()));
  }
  for (const Run& run : store.runs()) {
    const auto merged = [&](const RunPart& part) { return parts.contains(part.key); };
    if (!run.finished && std::ranges::any_of(run.parts, merged)) {
      invocation.log << printable_line(fmt::format("warning: {}: {}", report::run_title(run),
                                                   report::run_state(run)))
                     << '\n';
    }
  }
  return ExitStatus::fine;
}

}  // namespace

Subcommand merge_command() {
  const auto arguments = std::make_shared<MergeArguments>();
  return {.name = "merge",
          .summary = "Adds other databases' runs and shards to this database.",
          .description = "It adds everything or nothing. Merging a file twice changes nothing.",
          .page = "reference/database.md",
          .examples = {"bench merge --db nightly.db shard-*.db"},
          .formats = {"text", "json"},
          .options = {{"FILE", "", "Names the databases to read.", &arguments->files, true},
                      {"--shards", "",
                       "Leaves out a damaged file with a warning, and lets a shard that was run "
                       "again join its run.",
                       &arguments->shards}},
          .run = [arguments](const Invocation& invocation) {
            return merge_files(invocation, *arguments);
          }};
}

}  // namespace clbench::cli
