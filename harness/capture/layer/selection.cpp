#include "harness/capture/layer/selection.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "harness/capture/layer/waiting.hpp"
#include "harness/capture/recording/sampling.hpp"
#include "plans/device_limits.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clbench::layer {
namespace {

using recording::Reason;

bool has_new_sizes(const recording::KernelTally& tally, const WorkSizes& sizes) {
  std::uint64_t key = tally.key;
  for (const auto list : {sizes.global, sizes.local, sizes.offset})
    key = 31 * key + hash64(chars_of(list));
  return process().spool.tallies().is_new(key);
}

/// A kernel's early launches are its first few distinct ones, and as many again that have new work
/// sizes.
bool is_early(const recording::KernelTally& tally, const WorkSizes& sizes) {
  const std::uint64_t wanted = process().spool.choices().launches;
  if (tally.kept >= 2 * wanted || tally.tries >= 64 * wanted) return false;
  return has_new_sizes(tally, sizes) || (tally.kept < wanted && tally.tries < 16 * wanted);
}

bool can_afford(const Selection& selection, const Plan& plan) {
  const Seconds cost = 2 * reading_time(plan);
  const Seconds age = process().age.elapsed();
  const TimeBudget& budget = budget_for(selection.purpose);
  switch (selection.purpose) {
    case Purpose::keep:
      return selection.tally.tries == 0 || budget.spent() + cost < Seconds(2) + 0.25 * age;
    case Purpose::sample:
      return budget.spent() + cost < Seconds(0.3) + 0.1 * age;
    default:
      // Watching a tiny launch takes many times as long as running it, so beyond its first
      // launches a program gives only a share of its time.
      constexpr std::uint64_t launches_with_allowance = 512;
      return budget.spent() + cost <
             Seconds(selection.number <= launches_with_allowance ? 2 : 0) + 0.1 * age;
  }
}

/// Our copy must not use up an address space that the user has limited for the program.
bool fits_in_memory(std::uint64_t bytes) {
  return bytes <= recording::max_launch_bytes &&
         std::ranges::all_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [&](auto resource) {
           rlimit limit{};
           return getrlimit(resource, &limit) != 0 || bytes <= limit.rlim_cur / 16;
         });
}

/// Whether the launch may compress to `room` bytes. A large one is judged by a few of its chunks.
bool may_fit(cl_command_queue queue, const LaunchPlan& launch, std::uint64_t room,
             std::span<const cl_event> wait_list) {
  constexpr std::uint64_t cheap_to_copy = 32 << 20;
  const std::uint64_t bytes = device_bytes(launch.plan);
  if (bytes <= std::max(room, cheap_to_copy)) return true;
  // The estimate is rough, so a launch near the limit is copied and measured.
  const auto estimate = estimate_stored_bytes(queue, launch, wait_list);
  return estimate && *estimate <= room + room / 4;
}

/// Lowers the purpose to one that the launch's size allows. Returns false if none does.
bool fit_purpose(Selection& selection, cl_command_queue queue, const LaunchPlan& launch,
                 std::span<const cl_event> wait_list) {
  const recording::Spool& spool = process().spool;
  recording::KernelTally& tally = selection.tally;
  const std::uint64_t bytes = device_bytes(launch.plan);
  const auto is_known_too_large = [&](std::uint64_t limit) { return limit != 0 && bytes >= limit; };
  if (!fits_in_memory(bytes)) {
    selection.reason = Reason::no_room;
    return false;
  }
  if (selection.purpose != Purpose::watch) {
    const bool affordable = can_afford(selection, launch.plan);
    const bool is_kept = selection.purpose == Purpose::keep;
    if (affordable && is_kept) ++tally.tries;
    if (affordable && !(is_kept && is_known_too_large(tally.too_large_to_keep))) {
      if (may_fit(queue, launch, spool.room(), wait_list)) return true;
      tally.too_large_to_keep = bytes;
      if (spool.room() >= spool.room_for_failure()) tally.too_large_to_watch = bytes;
      budget_for(selection.purpose).spend(Seconds(0.05));
    }
    if (is_kept)
      tally.last_refusal = selection.reason = affordable ? Reason::no_room : Reason::no_time;
    selection.purpose = Purpose::watch;
  }
  if (is_known_too_large(tally.too_large_to_watch) || may_wait_for_program() ||
      !can_afford(selection, launch.plan))
    return false;
  if (may_fit(queue, launch, spool.room_for_failure(), wait_list)) return true;
  tally.too_large_to_watch = bytes;
  return false;
}

}  // namespace

recording::KernelTally& tally_of(KernelState& kernel) {
  if (kernel.tally == nullptr) {
    const std::uint64_t program = kernel.program ? kernel.program->key : 0;
    kernel.tally = &process().spool.tallies().kernel(hash64(kernel.name) + program, kernel.name);
    if (!passes_filter(process().spool.choices().kernels, kernel.name))
      kernel.always_left_out = Reason::not_chosen;
    if (process().spool.choices().calls_only) kernel.always_left_out = Reason::calls_only;
  }
  return *kernel.tally;
}

std::unique_ptr<Capture> select_launch(cl_command_queue queue, cl_kernel kernel,
                                       const WorkSizes& sizes,
                                       std::span<const cl_event> wait_list) {
  std::optional<Reason> excluded;
  recording::KernelTally& tally = *process().with_objects([&](Objects& objects) {
    KernelState& state = objects.kernels.at(kernel);
    recording::KernelTally* found = &tally_of(state);
    excluded = state.always_left_out;
    return found;
  });
  recording::Tallies& tallies = process().spool.tallies();
  Selection selection{tally, ++tallies.launches, ++tally.launches};
  tallies.last_kernel = tallies.index_of(tally);
  const auto leave_out = [&](Reason reason) { return tally.leave_out(reason), nullptr; };
  if (excluded) return leave_out(*excluded);
  if (sizes.global.empty() ||
      std::ranges::count(sizes.global, 0) + std::ranges::count(sizes.local, 0) > 0)
    return leave_out(Reason::empty);

  if (!is_early(tally, sizes)) {
    if (tally.kept < process().spool.choices().launches) selection.reason = tally.last_refusal;
    selection.purpose = Purpose::sample;
    if (selection.position >= tally.next_sample && can_afford(selection, {})) {
      tally.next_sample = recording::next_sample_after(selection.position);
    } else {
      selection.purpose = Purpose::watch;
      if (!can_afford(selection, {})) return leave_out(selection.reason);
    }
  }
  const Stopwatch planning;
  const KernelState state =
      process().with_objects([&](const Objects& objects) { return objects.kernels.at(kernel); });
  auto planned = plan_of(state, {.kernel = state.name,
                                 .global = {sizes.global.begin(), sizes.global.end()},
                                 .local = {sizes.local.begin(), sizes.local.end()},
                                 .offset = {sizes.offset.begin(), sizes.offset.end()}});
  budget_for(selection.purpose).spend(planning.elapsed());
  if (const auto* reason = std::get_if<Reason>(&planned)) return leave_out(*reason);
  auto& launch = std::get<LaunchPlan>(planned);
  if (!fit_purpose(selection, queue, launch, wait_list)) return leave_out(selection.reason);
  return std::make_unique<Capture>(queue, std::move(launch), selection, wait_list);
}

}  // namespace clbench::layer
