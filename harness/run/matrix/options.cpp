#include "harness/run/matrix/options.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "harness/run/drivers/host.hpp"
#include "support/range.hpp"

namespace clbench::matrix {

RunOptions options_from(const RunFlags& flags, double threshold, bool smoke) {
  RunOptions options;
  const auto usable_mb = static_cast<int>(drivers::usual_memory_limit() >> 20);
  const int memory_mb = within("--memory-limit", flags.memory_limit, usable_mb, 1, 1 << 30);
  options.limits = {drivers::timeout_from(flags.timeout),
                    static_cast<std::uint64_t>(memory_mb) << 20, !flags.no_trace};
  if (flags.rounds) options.rounds = within("--rounds", flags.rounds, 1, 0, 10'000);
  if (smoke) options.usual_rounds = 5;
  options.budget = Seconds(within("--budget", flags.budget, options.budget.count(), 0.0, 1e7));
  options.referee_timeout = Seconds(within("--referee-timeout", flags.referee_timeout,
                                           options.referee_timeout.count(), 0.0, 1e7));
  options.retries = within("--retries", flags.retries, options.retries, 0, 1000);
  options.jobs = within("--jobs", flags.jobs, options.jobs, 1, 1024);
  options.threshold = within("--threshold", flags.threshold, 100 * threshold, 0.01, 1e4) / 100;
  options.batch = !flags.no_batch;
  if (!flags.dump.empty()) {
    options.dump = std::filesystem::absolute(flags.dump);
  }
  return options;
}

Properties stored_options(const RunFlags& flags, const RunOptions& options) {
  // A default limit follows the machine, so a resumed run must not take it for a flag.
  Properties stored{{flags.memory_limit ? "memory-limit" : "default-memory-limit",
                     fmt::to_string(options.limits.memory >> 20)},
                    {"timeout", fmt::to_string(options.limits.timeout.count())},
                    {"budget", fmt::to_string(options.budget.count())},
                    {"threshold", fmt::format("{:g}", 100 * options.threshold)},
                    {"retries", fmt::to_string(options.retries)},
                    {"jobs", fmt::to_string(options.jobs)}};
  if (options.rounds) stored["rounds"] = fmt::to_string(*options.rounds);
  if (flags.referee_timeout) stored["referee-timeout"] = fmt::to_string(*flags.referee_timeout);
  if (!options.dump.empty()) stored["dump"] = options.dump;
  if (flags.no_trace) stored["no-trace"] = "true";
  if (flags.no_batch) stored["no-batch"] = "true";
  return stored;
}

RunFlags with_stored(RunFlags flags, const Properties& stored) {
  const auto restore = [&]<class Number>(const char* name, std::optional<Number>& value) {
    if (!value && stored.contains(name)) value = static_cast<Number>(std::stod(stored.at(name)));
  };
  restore("timeout", flags.timeout);
  restore("budget", flags.budget);
  restore("referee-timeout", flags.referee_timeout);
  restore("threshold", flags.threshold);
  restore("rounds", flags.rounds);
  restore("retries", flags.retries);
  restore("jobs", flags.jobs);
  restore("memory-limit", flags.memory_limit);
  if (flags.dump.empty() && stored.contains("dump")) flags.dump = stored.at("dump");
  flags.no_trace |= stored.contains("no-trace");
  flags.no_batch |= stored.contains("no-batch");
  return flags;
}

}  // namespace clbench::matrix
