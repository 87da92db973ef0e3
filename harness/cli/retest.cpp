#include "harness/investigate/reproduce/retest.hpp"
#include "harness/cli/failure_options.hpp"
#include "harness/cli/subcommands.hpp"
#include "results/names.hpp"
#include "support/json.hpp"
#include "support/range.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

struct RetestArguments {
  std::string signature;
  signatures::FailureFilter filter;
  reproduce::RunnerChoice choice;
  std::optional<int> attempts;
  bool no_trace = false;
};

ExitStatus print_retest(const Invocation& invocation, RetestArguments given) {
  using reproduce::Answer;
  within("--attempts", given.attempts, 1, 1, 100'000);
  given.choice.trace = !given.no_trace;
  const report::SignatureDetail detail = stored_failure(invocation, given.signature, given.filter);
  const auto [found, driver, words] = reproduce::retest(
      detail.group, detail.example, invocation.settings, given.choice, given.attempts);
  const Status status = found.answer == Answer::yes  ? found.failures.front().status
                        : found.answer == Answer::no ? Status::pass
                        : found.other                ? found.other->status
                                                     : Status::not_run;
  if (invocation.format == "json") {
    invocation.out << printed_json(
        {{"signature", detail.group.signature.id},
         {"case", detail.example.result.case_id},
         {"driver", driver},
         {"reproduced",
          found.answer == Answer::unknown ? Json() : Json(found.answer == Answer::yes)},
         {"status", name_of(status)},
         {"attempts", found.attempts},
         {"detail", words}});
  } else {
    invocation.out << printable(words) << '\n';
  }
  return found.answer == Answer::yes  ? ExitStatus::act
         : found.answer == Answer::no ? ExitStatus::fine
                                      : ExitStatus::undecided;
}

}  // namespace

Subcommand retest_command() {
  const auto given = std::make_shared<RetestArguments>();
  return {
      .name = "retest",
      .summary = "Runs a stored failure on any driver, to see if it has the bug.",
      .description =
          "The exit status is 0 if every attempt passes, and 1 if the same bug shows. It is 125 if "
          "the case cannot run or fails in another way, which makes `git bisect run` skip the "
          "commit.",
      .page = "reference/bug-reports.md",
      .examples = {"bench retest 3fa9c1d27b40", "bench retest 3fa9 --driver pocl-main"},
      .formats = {"text", "json"},
      .options = {signature_option(given->signature),
                  {"--driver", "NAME",
                   "Runs the failure on this driver. The default is the driver that failed.",
                   &given->choice.driver},
                  {"--device", "cpu|gpu|INDEX|GLOB",
                   "Runs the failure on this device. The default is one of the type that failed, "
                   "or else a CPU.",
                   &given->choice.device},
                  {"--from", "GLOB",
                   "Takes the stored failure from a driver whose name matches. It can be repeated.",
                   &given->filter.drivers},
                  case_filter_option(given->filter),
                  {"--attempts", "N",
                   "Needs N passing attempts for a pass. The default is from 3 to 60, and is "
                   "higher for a failure that was rare.",
                   &given->attempts},
                  hang_timeout_option(given->choice.timeout),
                  {"--no-trace", "",
                   "Takes no stacks, so that a debugger can attach to the worker.",
                   &given->no_trace}},
      .run = [given](const Invocation& invocation) { return print_retest(invocation, *given); }};
}

}  // namespace clbench::cli
