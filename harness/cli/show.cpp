#include "harness/cli/show.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/capture/program/calls_document.hpp"
#include "harness/capture/program/document.hpp"
#include "harness/capture/recording/cases.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/report/views/json.hpp"
#include "results/report/views/run_document.hpp"
#include "support/text.hpp"

namespace clbench::cli {

namespace {

ExitStatus show_recording(const Invocation& invocation, const std::filesystem::path& file) {
  if (invocation.format == "json") {
    invocation.out << recording::recording_json(file, invocation.settings.policy);
  } else {
    recording::recording_document(file, invocation.settings.policy, false)
        .print(invocation.out, invocation.format, invocation.colour);
  }
  return ExitStatus::fine;
}

ExitStatus show_source(const Invocation& invocation, const std::filesystem::path& file,
                       const std::string& name) {
  if (file.empty())
    throw InputError("--source needs a recording, as in `bench show bug.clrec --source 1-fft`");
  recording::RecordingFile recording(file);
  const std::string text = recording::numbered_source(recording, file, name);
  if (invocation.format == "json") {
    invocation.out << nlohmann::json{{"case", valid_utf8(name)}, {"source", valid_utf8(text)}}.dump(
                          2)
                   << '\n';
  } else if (invocation.format == "markdown") {
    report::Document document;
    document.block(text);
    document.print(invocation.out, invocation.format, invocation.colour);
  } else {
    invocation.out << text;
  }
  return ExitStatus::fine;
}

}  // namespace

bool print_run(const Invocation& invocation, const store::Store& store, RunId run,
               const std::optional<recording::Explanation>& explanation) {
  const report::RunSummary summary = report::summarise_run(store, run, invocation.settings.policy);
  if (invocation.format == "json") {
    const std::string json = report::run_json(summary);
    invocation.out << (explanation ? recording::with_explanation(json, *explanation) : json);
  } else {
    report::Document document = report::run_document(summary);
    if (explanation && explanation->explained)
      document.line(explanation->words, report::Tone::warning);
    document.print(invocation.out, invocation.format, invocation.colour);
  }
  return std::ranges::any_of(summary.results, &report::JudgedResult::unexpected);
}

Subcommand show_command() {
  const auto run = std::make_shared<std::string>();
  const auto source = std::make_shared<std::string>();
  const auto calls = std::make_shared<bool>();
  return {
      .name = "show",
      .summary = "Prints one run's results, or what a recording holds.",
      .page = "reference/reports.md",
      .examples = {"bench show", "bench show nightly --format markdown",
                   "bench show 12 --format json", "bench show bug.clrec",
                   "bench show bug.clrec --source 3-fft", "bench show bug.clrec --calls"},
      .formats = {"text", "json", "markdown"},
      .options = {{"RUN", "",
                   "Names a run by its id or its label, or a recording by its file. The default is "
                   "the newest run.",
                   run.get()},
                  {"--source", "CASE",
                   "Prints the source of this launch of the recording, with line numbers.",
                   source.get()},
                  {"--calls", "", "Prints the recording's calls, one on each line.", calls.get()}},
      .run = [run, source, calls](const Invocation& invocation) {
        if (*calls && (run->empty() || !source->empty()))
          throw InputError(
              "--calls needs a recording and cannot go with --source; write it as in `bench show "
              "bug.clrec --calls`");
        if (*calls) {
          recording::print_calls(invocation.out, *run, invocation.format);
          return ExitStatus::fine;
        }
        if (!source->empty()) return show_source(invocation, *run, *source);
        if (run->ends_with(".clrec") || recording::is_recording(*run))
          return show_recording(invocation, *run);
        const store::Store store = store::Store::open_to_read(invocation.database);
        print_run(invocation, store, store.find_run(*run).id);
        return ExitStatus::fine;
      }};
}

}  // namespace clbench::cli
