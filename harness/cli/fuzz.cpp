#include "harness/cli/subcommands.hpp"
#include "harness/investigate/fuzz/fuzz_run.hpp"
#include "harness/run/drivers/host.hpp"
#include "support/hash.hpp"
#include "support/range.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <charconv>
#include <climits>

namespace clbench::cli {
namespace {

struct FuzzArguments {
  matrix::Selection selection;
  std::optional<double> minutes;
  std::optional<int> kernels;
  std::optional<int> sequences;
  bool calls = false;
  std::string seed;
  std::string folder = "findings";
  std::string label = "fuzz";
  std::optional<int> jobs;
  std::optional<double> timeout;
  bool shrink = false;
  std::optional<double> shrink_minutes;
  bool print = false;
};

std::uint64_t seed_from(const std::string& text) {
  if (text.empty()) return hash64(unique_key()) >> 16;
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc{} || end != text.data() + text.size())
    throw InputError(
        fmt::format("--seed must be a whole number from 0 to 2^64 - 1, not '{}'", text));
  return seed;
}

fuzz::CampaignOptions campaign_options(const Invocation& invocation, const FuzzArguments& given) {
  const int threads = within("--jobs", given.jobs, drivers::usual_jobs(), 1, 256);
  if (given.calls ? given.kernels : given.sequences)
    throw InputError("--sequences goes with --calls, and --kernels goes without it");
  const std::optional<int> inputs = given.calls ? given.sequences : given.kernels;
  return {.of_calls = given.calls,
          .seed = seed_from(given.seed),
          .time = Seconds(60 * within("--minutes", given.minutes, inputs ? 1e5 : 5, 0.001, 1e5)),
          .most_inputs = static_cast<std::size_t>(
              within(given.calls ? "--sequences" : "--kernels", inputs, INT_MAX, 1, INT_MAX)),
          .threads = static_cast<std::size_t>(threads),
          .limits = {drivers::timeout_from(given.timeout.value_or(30)),
                     drivers::available_memory() / static_cast<std::size_t>(threads + 1)},
          .policy = invocation.settings.policy};
}

ExitStatus print_fuzz(const Invocation& invocation, const FuzzArguments& given) {
  fuzz::FuzzRequest request{campaign_options(invocation, given), given.selection, given.label,
                            invocation.database, given.folder};
  if (given.print) {
    invocation.out << (given.calls
                           ? fuzz::sequence_text(request, invocation.settings, invocation.log)
                           : fuzz::test_text(generator::generate(request.campaign.seed), {}));
    return ExitStatus::fine;
  }
  const Seconds shrink_time(60 * within("--shrink-minutes", given.shrink_minutes, 5.0, 0.001, 1e5));
  if (given.shrink) request.shrink = {.time = shrink_time, .threads = given.jobs};
  const fuzz::FuzzReport found =
      fuzz::run_fuzz(request, invocation.settings, invocation.log, isatty(STDERR_FILENO) != 0);
  if (invocation.format == "json") {
    invocation.out << fuzz::fuzz_json(found);
  } else {
    fuzz::fuzz_document(found).print(invocation.out, invocation.format, invocation.colour);
  }
  if (!std::ranges::all_of(found.rows, &fuzz::FuzzRow::expected)) return ExitStatus::act;
  if (found.inputs() == 0)
    throw InputError(given.calls ? "no sequence could run" : "no kernel could run");
  const bool lost_a_device = std::ranges::any_of(
      found.summaries, [](const auto& one) { return !one.second.stopped.empty(); });
  return lost_a_device ? ExitStatus::act : ExitStatus::fine;
}

}  // namespace

Subcommand fuzz_command() {
  const auto given = std::make_shared<FuzzArguments>();
  return {
      .name = "fuzz",
      .summary = "Looks for a driver's bugs with generated kernels or sequences of calls.",
      .description =
          "Each generated input comes with its right results, so one driver is enough. A failure "
          "is confirmed in new processes, and each bug is one row. The exit status is 1 if there "
          "is a finding that is not expected.",
      .page = "methods/call-fuzzing.md",
      .examples = {"bench fuzz --minutes 5", "bench fuzz --calls --minutes 5",
                   "bench fuzz --driver pocl-7.1 --shrink --out bugs",
                   "bench fuzz --seed 7 --print"},
      .formats = {"text", "json", "markdown"},
      .options =
          {{"--calls", "",
            "Tests the runtime with sequences of calls. Without it, kernels test the compiler.",
            &given->calls},
           {"--minutes", "N",
            "Looks for this long. The default is 5, or no limit with --kernels or --sequences.",
            &given->minutes},
           {"--kernels", "N", "Stops after this many kernels on each device.", &given->kernels},
           {"--sequences", "N", "Stops after this many sequences of calls on each device.",
            &given->sequences},
           {"--seed", "N",
            "Sets the first seed, from which the others follow. The default is a new one.",
            &given->seed},
           {"--out", "DIR",
            "Writes a file for each finding in this folder. The default is findings.",
            &given->folder},
           {"--driver", "NAME",
            "Uses only this driver. `oclgrind` tests the generator of kernels. It may be repeated.",
            &given->selection.drivers},
           {"--device", "cpu|gpu|INDEX|GLOB",
            "Uses only these devices. The default is every CPU. It may be repeated.",
            &given->selection.devices},
           {"--shrink", "",
            "Afterwards, shrinks each finding that is not expected into a bug report.",
            &given->shrink},
           {"--shrink-minutes", "N", "Limits the time for shrinking one finding. The default is 5.",
            &given->shrink_minutes},
           {"--jobs", "N",
            "Tries this many inputs at once. The default is the number of cores, up to 8.",
            &given->jobs},
           {"--timeout", "SECONDS", "Counts a longer wait as a hang. The default is 30.",
            &given->timeout},
           {"--label", "TEXT", "Names the run. The default is fuzz.", &given->label},
           {"--print", "",
            "Only prints the seed's kernel in piglit's format, or its sequence of calls.",
            &given->print}},
      .run = [given](const Invocation& invocation) { return print_fuzz(invocation, *given); }};
}

}  // namespace clbench::cli
