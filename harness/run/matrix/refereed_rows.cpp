#include "harness/run/matrix/refereed_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>

#include "support/stopwatch.hpp"

namespace clbench::matrix {

std::vector<std::shared_ptr<const OpenCase>> referee_group(std::span<const ScheduledCase> rows,
                                                           std::size_t first, DevicePool& pool,
                                                           const std::filesystem::path& scratch,
                                                           Progress& progress) {
  constexpr Seconds longest_group(10);
  constexpr std::size_t most_at_once = 4;
  const std::size_t end = std::min(rows.size(), 8 * first + 1);
  std::vector<std::shared_ptr<const OpenCase>> opened(end - first);
  std::atomic<std::size_t> next = first;
  const Stopwatch clock;
  const auto work = [&] {
    for (std::size_t at = 0;
         (next == first || clock.elapsed() < longest_group) && (at = next++) < end;) {
      const Case& test = *rows[at].test;
      progress.show_state(fmt::format("refereeing {} ({} of {})", test.id, at + 1, rows.size()));
      opened[at - first] = std::make_shared<const OpenCase>(test, scratch, &pool);
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t thread = 1; thread < std::min(most_at_once, opened.size()); ++thread)
    others.push_back(std::async(work));
  work();
  for (auto& other : others) other.get();
  std::erase(opened, nullptr);
  return opened;
}

std::vector<ScheduledCase> unconfirmed_rows(std::span<const ScheduledCase> rows,
                                            jobs::WorkerPool& pool, Progress& progress) {
  std::map<const Lane*, bool> is_confirmed;
  const auto confirms = [&](const Lane* lane) {
    const auto [known, is_new] = is_confirmed.try_emplace(lane, true);
    const DeviceKey device = key_of(*lane->target);
    if (is_new && lane->absence.empty() && pool.has(device) && !pool.confirm_warm_tasks(device)) {
      known->second = false;
      progress.warn(fmt::format(
          "a worker of {} failed after launches had passed in it, so they run again in others",
          device.driver));
    }
    return known->second;
  };
  std::vector<ScheduledCase> unconfirmed;
  for (ScheduledCase row : rows) {
    std::erase_if(row.lanes, confirms);
    if (!row.lanes.empty()) unconfirmed.push_back(std::move(row));
  }
  return unconfirmed;
}

}  // namespace clbench::matrix
