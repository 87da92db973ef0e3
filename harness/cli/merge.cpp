#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/subcommands.hpp"
#include "results/report/format.hpp"
#include "results/report/views/wording.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

ExitStatus merge_files(const Invocation& invocation, const std::vector<std::string>& files) {
  // Before the database is made, so that a mistyped name leaves nothing behind.
  std::set<std::string> parts;
  for (const std::string& file : files) {
    for (const Run& run : store::Store::open_to_read(file).runs()) parts.insert(run.key);
  }
  store::Store store = store::Store::open_to_write(invocation.database);
  const store::MergeCounts added = store.merge({files.begin(), files.end()});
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
  const auto files = std::make_shared<std::vector<std::string>>();
  return {.name = "merge",
          .summary = "Add other databases' runs and shards to this one",
          .examples = {"bench merge --db nightly.db shard-*.db"},
          .formats = {"text", "json"},
          .options = {{"FILE", "", "The databases to read", files.get(), true}},
          .run = [files](const Invocation& invocation) { return merge_files(invocation, *files); }};
}

}  // namespace clbench::cli
