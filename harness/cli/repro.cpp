#include <fmt/format.h>

#include "harness/cli/files.hpp"
#include "harness/cli/reproducer.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/views/workarounds.hpp"

namespace clbench::cli {
namespace {

struct ReproArguments {
  std::string signature;
  std::string folder;
  signatures::FailureFilter filter;
  std::optional<double> timeout;
  bool no_try = false;
};

ExitStatus reproduce(const Invocation& invocation, const ReproArguments& arguments) {
  if (arguments.timeout && !(*arguments.timeout > 0 && *arguments.timeout <= 1e6)) {
    throw InputError("--timeout must be above 0 and at most 1000000 seconds");
  }
  const store::Store store = store::Store::open_to_read(invocation.database);
  Reproducer reproducer{stored_failure(invocation, store, arguments.signature, arguments.filter),
                        arguments.folder, arguments.timeout, !arguments.no_try};
  const signatures::Example& example = reproducer.detail.example;
  for (const std::string& name :
       write_kept_files(store, example.run, series_of(example.result), reproducer.folder / "out"))
    reproducer.files.push_back({"out/" + name, "the program left it"});
  if (const auto found =
          store.workarounds(reproducer.detail.group.signature.id, example.result.target->driver))
    reproducer.findings = report::workarounds_document(*found);
  write_reproducer(invocation, reproducer);
  return ExitStatus::fine;
}

}  // namespace

Subcommand repro_command() {
  const auto arguments = std::make_shared<ReproArguments>();
  return {
      .name = "repro",
      .summary = "Write a bug report and a C program that reproduces the failure",
      .examples = {"bench repro 3fa9c1d27b40 --out bug",
                   "bench repro 3fa9 --driver pocl-7.1 --out bug"},
      .formats = {"text", "json"},
      .options = {{"SIGNATURE", "", "An id from `bench crashes`, or the start of one",
                   &arguments->signature, true},
                  {"--out", "DIR", "The folder to write into", &arguments->folder, true},
                  driver_filter_option(arguments->filter),
                  case_filter_option(arguments->filter),
                  {"--timeout", "SECONDS", "What repro.c counts as a hang", &arguments->timeout},
                  {"--no-try", "", "Do not build and run repro.c", &arguments->no_try}},
      .run = [arguments](const Invocation& invocation) {
        return reproduce(invocation, *arguments);
      }};
}

}  // namespace clbench::cli
