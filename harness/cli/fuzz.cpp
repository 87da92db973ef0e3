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
  return {
      .seed = seed_from(given.seed),
      .time = Seconds(60 * within("--minutes", given.minutes, given.kernels ? 1e5 : 5, 0.001, 1e5)),
      .most_kernels =
          static_cast<std::size_t>(within("--kernels", given.kernels, INT_MAX, 1, INT_MAX)),
      .threads = static_cast<std::size_t>(threads),
      .limits = {drivers::timeout_from(given.timeout.value_or(30)),
                 drivers::available_memory() / static_cast<std::size_t>(threads + 1)},
      .policy = invocation.settings.policy};
}

ExitStatus print_fuzz(const Invocation& invocation, const FuzzArguments& given) {
  if (given.print) {
    invocation.out << fuzz::test_text(generator::generate(seed_from(given.seed)), {});
    return ExitStatus::fine;
  }
  fuzz::FuzzRequest request{campaign_options(invocation, given), given.selection, given.label,
                            invocation.database, given.folder};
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
  if (found.kernels() == 0) throw InputError("no kernel could run");
  const bool lost_a_device = std::ranges::any_of(
      found.summaries, [](const auto& one) { return !one.second.stopped.empty(); });
  return lost_a_device ? ExitStatus::act : ExitStatus::fine;
}

}  // namespace

Subcommand fuzz_command() {
  const auto given = std::make_shared<FuzzArguments>();
  return {
      .name = "fuzz",
      .summary = "Look for compiler bugs with generated kernels whose right outputs are known",
      .examples = {"bench fuzz --minutes 5", "bench fuzz --driver pocl-7.1 --shrink --out bugs",
                   "bench fuzz --seed 7 --print"},
      .formats = {"text", "json", "markdown"},
      .options =
          {{"--minutes", "N", "How long to look (default: 5, or no limit with --kernels)",
            &given->minutes},
           {"--kernels", "N", "Stop after so many on each device", &given->kernels},
           {"--seed", "N", "The first kernel's, from which the others follow (default: a new one)",
            &given->seed},
           {"--out", "DIR", "Where each finding is written for piglit's tester (default: findings)",
            &given->folder},
           {"--driver", "NAME", "Only this driver; `oclgrind` tests the generator. Repeatable",
            &given->selection.drivers},
           {"--device", "cpu|gpu|INDEX|GLOB", "Only these devices (default: every CPU). Repeatable",
            &given->selection.devices},
           {"--shrink", "", "Afterwards, shrink each finding that is not expected", &given->shrink},
           {"--shrink-minutes", "N", "The most that one may take (default: 5)",
            &given->shrink_minutes},
           {"--jobs", "N", "Kernels to try at once (default: the cores, up to 8)", &given->jobs},
           {"--timeout", "SECONDS", "What counts as a hang (default: 30)", &given->timeout},
           {"--label", "TEXT", "A name for the run (default: fuzz)", &given->label},
           {"--print", "", "Only print the seed's kernel, in piglit's format", &given->print}},
      .run = [given](const Invocation& invocation) { return print_fuzz(invocation, *given); }};
}

}  // namespace clbench::cli
