#include <fmt/format.h>
#include <unistd.h>
#include <charconv>

#include "harness/cli/fuzz_report.hpp"
#include "harness/cli/shrink.hpp"
#include "harness/cli/subcommands.hpp"
#include "harness/investigate/fuzz/findings.hpp"
#include "harness/investigate/fuzz/hunt.hpp"
#include "harness/investigate/shrink/tools.hpp"
#include "harness/run/drivers/discovery.hpp"
#include "harness/run/drivers/host.hpp"
#include "harness/run/drivers/listing.hpp"
#include "harness/run/drivers/simulator.hpp"
#include "harness/run/matrix/selection.hpp"
#include "results/signature/expectations.hpp"
#include "support/hash.hpp"
#include "support/range.hpp"
#include "support/text.hpp"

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

fuzz::HuntOptions hunt_options(const Invocation& invocation, const FuzzArguments& given) {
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

std::vector<fuzz::Ground> grounds_for(const Invocation& invocation, const FuzzArguments& given,
                                      supervisor::Supervisor& supervisor, Run& run) {
  std::vector<drivers::Driver> known = drivers::find_drivers(invocation.settings);
  const auto simulator = drivers::installed_simulator();
  if (!simulator)
    throw InputError(
        fmt::format("{}, and no driver is blamed without it", drivers::simulator_advice));
  if (!given.selection.drivers.empty())
    known.insert(known.end() - (known.empty() ? 0 : 1), *simulator);
  const std::vector<drivers::Driver> listed = drivers::listed_drivers(
      supervisor, matrix::selected_drivers(std::move(known), given.selection), {});
  matrix::require_devices(listed, given.selection);
  const std::vector<Request> requests =
      matrix::requests_for(listed, {{.id = "fuzz", .dangerous = true}}, given.selection);
  std::vector<fuzz::Ground> grounds;
  for (const drivers::Driver& driver : listed) {
    if (!driver.problem.empty()) {
      run.unusable_drivers[driver.build.name] = driver.problem;
      invocation.log << printable(
          fmt::format("warning: {} is unusable: {}\n", driver.build.name, driver.problem));
    }
    for (const Request& request : requests) {
      if (request.driver == driver.build.name)
        grounds.push_back(
            fuzz::ground_on(driver, static_cast<std::size_t>(request.device.index), run.host));
    }
  }
  if (grounds.empty())
    throw InputError(run.unusable_drivers.size() == listed.size()
                         ? "nothing could run: no driver is usable"
                         : "generated kernels can take a GPU down, so they run on a CPU unless "
                           "--device names another");
  return grounds;
}

/// On a terminal, one line that is redrawn; in a log, a line now and then.
class FuzzProgress {
 public:
  explicit FuzzProgress(std::ostream& log) : log_(log) {}

  void say(const std::string& line) { log_ << wipe() << printable_line(line) << std::endl; }
  void end() { log_ << wipe() << std::flush; }

  void show(const std::vector<fuzz::Tally>& tallies, Seconds elapsed) {
    if (!terminal_ && elapsed - shown_ < Seconds(20)) return;
    shown_ = elapsed;
    std::size_t kernels = 0;
    std::size_t findings = 0;
    for (const fuzz::Tally& tally : tallies)
      kernels += tally.kernels, findings += tally.findings.size();
    log_ << wipe()
         << fmt::format("[{:4.0f} s] {} kernels, {} finding{}{}", elapsed.count(), kernels,
                        findings, findings == 1 ? "" : "s", terminal_ ? "" : "\n")
         << std::flush;
  }

 private:
  const char* wipe() const { return terminal_ ? "\r\x1b[K" : ""; }

  std::ostream& log_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  Seconds shown_{};
};

/// Sets `interrupted` if the user stopped it.
FuzzReport hunted(const Invocation& invocation, const FuzzArguments& given, bool& interrupted) {
  const fuzz::HuntOptions options = hunt_options(invocation, given);
  supervisor::Supervisor supervisor;
  supervisor.require_executable_scratch();
  Run run{.key = unique_key(),
          .label = given.label,
          .started = drivers::present_moment(),
          .host = drivers::this_host(""),
          .clbench_version = CLBENCH_VERSION,
          .selection = fmt::format("fuzz --seed {}", options.seed)};
  const std::vector<fuzz::Ground> grounds = grounds_for(invocation, given, supervisor, run);
  fuzz::FindingKeeper keeper(invocation.database, run, given.folder, invocation.settings.file);

  FuzzProgress progress(invocation.log);
  progress.say(fmt::format("Seed {}. Ctrl-C stops, and keeps what was found.", options.seed));
  std::set<std::filesystem::path> announced;
  const auto keep = [&](const fuzz::Finding& finding) {
    keeper.keep(finding);
    if (announced.insert(keeper.file_of(finding)).second)
      progress.say(fmt::format("{}  {}  {}", finding.signature.id,
                               finding.result.target->driver.name, finding.signature.title));
  };
  jobs::RunContext context{supervisor, [](const std::string&) {}};
  const std::vector<fuzz::Tally> tallies = fuzz::hunt(
      context, grounds, options, {keep, std::bind_front(&FuzzProgress::show, &progress)});
  progress.end();
  interrupted = supervisor.forget_interruption();

  FuzzReport found{.seed = options.seed};
  for (std::size_t i = 0; i < grounds.size(); ++i) {
    found.tallies.emplace_back(*grounds[i].target, tallies[i]);
    for (const fuzz::Finding& finding : tallies[i].findings)
      found.rows.push_back(
          {finding, keeper.file_of(finding),
           signatures::expectation_for(finding.result, options.policy).has_value()});
  }
  found.run = keeper.finish(found.kernels());
  return found;
}

void shrink_findings(const Invocation& invocation, const FuzzArguments& given, FuzzReport& found) {
  const Invocation aside{invocation.settings, invocation.database, "text", false,
                         invocation.log,      invocation.log};
  for (FuzzRow& row : found.rows) {
    if (row.expected) continue;
    const Result& result = row.finding.result;
    const auto folder = std::filesystem::path(row.file).replace_extension();
    invocation.log << printable_line("Shrinking " + row.file.string()) << '\n';
    try {
      const bool goes_on = shrink_failure(
          aside,
          {.signature = row.finding.signature.id,
           .folder = folder,
           .filter = {{glob_escaped(result.target->driver.name)}, {result.case_id}, found.run},
           .minutes = given.shrink_minutes.value_or(5),
           .jobs = given.jobs});
      row.shrunk = folder;
      if (!goes_on) return;
    } catch (const InputError& error) {
      invocation.log << "warning: it was not shrunk: " << printable(error.what()) << '\n';
    }
  }
}

ExitStatus run_fuzz(const Invocation& invocation, const FuzzArguments& given) {
  if (given.print) {
    invocation.out << fuzz::test_text(generator::generate(seed_from(given.seed)), {});
    return ExitStatus::fine;
  }
  within("--shrink-minutes", given.shrink_minutes, 0.0, 0.001, 1e5);
  if (given.shrink) shrink::require_tools();
  bool interrupted = false;
  FuzzReport found = hunted(invocation, given, interrupted);
  if (given.shrink && !interrupted) shrink_findings(invocation, given, found);
  if (invocation.format == "json") {
    invocation.out << fuzz_json(found);
  } else {
    fuzz_document(found).print(invocation.out, invocation.format, invocation.colour);
  }
  if (!std::ranges::all_of(found.rows, &FuzzRow::expected)) return ExitStatus::act;
  if (found.kernels() == 0) throw InputError("no kernel could run");
  const bool lost_a_device = std::ranges::any_of(
      found.tallies, [](const auto& one) { return !one.second.given_up.empty(); });
  return lost_a_device ? ExitStatus::act : ExitStatus::fine;
}

}  // namespace

Subcommand fuzz_command() {
  const auto given = std::make_shared<FuzzArguments>();
  return {
      .name = "fuzz",
      .summary = "Hunt for compiler bugs with generated kernels whose right outputs are known",
      .examples = {"bench fuzz --minutes 5", "bench fuzz --driver pocl-7.1 --shrink --out bugs",
                   "bench fuzz --seed 7 --print"},
      .formats = {"text", "json", "markdown"},
      .options =
          {{"--minutes", "N", "How long to hunt (default: 5, or no limit with --kernels)",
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
      .run = [given](const Invocation& invocation) { return run_fuzz(invocation, *given); }};
}

}  // namespace clbench::cli
