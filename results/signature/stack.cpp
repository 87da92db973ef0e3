#include "results/signature/stack.hpp"

#include <algorithm>
#include <map>

#include "results/signature/frame.hpp"

namespace clbench::signatures {
namespace {

using Frames = std::vector<const Frame*>;

/// The library's helpers are shared by many bugs, so its callers count, up to this many frames.
constexpr std::size_t library_frames = 3;
/// A thread blocks in a helper that waits, and its caller says for what.
constexpr std::size_t waiting_frames = 2;
/// A busy thread is caught at a random moment, so only its outermost calls are sure to recur.
constexpr std::size_t outer_frames = 5;

/// The frames from the fault outwards: a driver's signal handler may stand above it.
std::span<const Frame> below_handlers(const ThreadStack& thread) {
  const auto& frames = thread.frames;
  return {std::find_if(frames.rbegin(), frames.rend(),
                       [](const Frame& frame) {
                         return frame.symbol == "__restore_rt" || frame.symbol == "_sigtramp";
                       })
              .base(),
          frames.end()};
}

Frames telling_frames(const ThreadStack& thread, std::span<const std::string> ignored) {
  Frames kept;
  for (const Frame& frame : below_handlers(thread)) {
    // A fault in the layer itself must not be put down to its caller.
    if (in_layer(frame) && !kept.empty()) continue;
    if (!is_plumbing(frame) && !is_ignored(frame, ignored)) kept.push_back(&frame);
  }
  return kept;
}

/// Whether the runtime's frames at the top of the stack include one of these functions.
bool called_runtime(const ThreadStack& thread, std::initializer_list<std::string_view> functions) {
  for (const Frame& frame : below_handlers(thread)) {
    if (!in_runtime(frame)) break;
    if (starts_with_any(frame.symbol, functions)) return true;
  }
  return false;
}

/// The stack runs out at a random place, so an overflow is named by the calls that repeat to the
/// end of what was unwound. Empty for any other stack.
std::vector<std::string> endless_cycle(const Frames& frames) {
  constexpr std::size_t least_depth = 40;
  constexpr int least_repeats = 4;
  if (frames.size() < least_depth) return {};
  std::map<std::string, int> counts;
  for (const Frame* frame : frames) ++counts[frame_name(*frame)];
  if (counts[frame_name(*frames.back())] < least_repeats) return {};
  std::vector<std::string> cycle;
  for (const auto& entry : counts) {
    if (entry.second >= least_repeats) cycle.push_back(entry.first);
  }
  return cycle;
}

/// The first `count` different names, which folds recursion.
template <class Iterator>
std::vector<std::string> first_names(Iterator frame, Iterator end, std::size_t count) {
  std::vector<std::string> names;
  for (; frame != end && names.size() < count && !is_generated(**frame); ++frame) {
    std::string name = frame_name(**frame);
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return names;
}

FaultSite innermost_site(const Frames& frames, std::size_t depth) {
  if (frames.empty()) return {};
  if (is_generated(*frames.front())) return {FaultSite::Kind::kernel};
  FaultSite site{FaultSite::Kind::driver, first_names(frames.begin(), frames.end(), depth)};
  site.words = site.functions.front();
  const auto named = std::ranges::find_if(frames, [](auto* one) { return !one->symbol.empty(); });
  if (named != frames.begin() && named != frames.end()) {
    site.words += " under " + frame_name(**named);
  }
  return site;
}

/// Callers are renamed and inlined from version to version, so a fault in a driver's own code is
/// named by one function.
std::size_t depth_of_fault(const Frames& frames) {
  const auto own =
      std::ranges::find_if_not(frames, [](auto* one) { return in_compiler_library(*one); });
  return std::min(static_cast<std::size_t>(own - frames.begin()) + 1, library_frames);
}

FaultSite busy_site(Frames frames) {
  // The innermost frame is at another offset each time.
  if (frames.front()->symbol.empty()) frames.erase(frames.begin());
  const auto manager = std::ranges::find_if(frames, [](auto* one) { return runs_passes(*one); });
  if (manager != frames.begin() && manager != frames.end()) {
    const std::string pass = frame_name(**std::prev(manager));
    return {FaultSite::Kind::driver, {pass}, "the compiler's pass " + pass};
  }
  const auto library = std::find_if(frames.rbegin(), frames.rend(),
                                    [](auto* one) { return in_compiler_library(*one); });
  FaultSite site{FaultSite::Kind::driver, first_names(frames.rbegin(), library, outer_frames)};
  if (site.functions.empty()) return {};
  site.words = (library == frames.rend() ? "" : "the compiler, under ") + site.functions.back();
  return site;
}

/// How much a thread can say of a hang. The main one may spin as it waits for another.
enum class ThreadRole { none, waiting_main, busy_main, busy_helper, compiler };

ThreadRole role_of(const ThreadStack& thread, const Frames& frames) {
  if (frames.empty()) return ThreadRole::none;
  if (!thread.running) return thread.main ? ThreadRole::waiting_main : ThreadRole::none;
  if (std::ranges::any_of(frames, [](auto* one) { return in_compiler_library(*one); }))
    return ThreadRole::compiler;
  return thread.main ? ThreadRole::busy_main : ThreadRole::busy_helper;
}

/// Every kernel that hangs a GPU leaves the host in the same place, which says nothing of the bug.
bool may_wait_for_device(const ThreadStack& thread, const Frames& frames, Phase phase) {
  return (phase == Phase::launch || phase == Phase::timing) &&
         (frames.front()->symbol.empty() ||
          called_runtime(thread, {"ioctl", "__GI___ioctl", "poll", "__poll", "__GI___poll",
                                  "mach_msg", "semaphore_", "__psynch_cvwait"}));
}

}  // namespace

FaultSite crash_site(const Failure& failure, std::span<const std::string> ignored_frames) {
  const auto thread = std::ranges::find_if(failure.threads, &ThreadStack::running);
  if (thread == failure.threads.end()) return {};
  const Frames frames = telling_frames(*thread, ignored_frames);
  FaultSite site = innermost_site(frames, depth_of_fault(frames));
  if (site.kind == FaultSite::Kind::kernel) return site;
  if (auto cycle = endless_cycle(frames); !cycle.empty()) {
    return {FaultSite::Kind::recursion, cycle, cycle.front()};
  }
  if (called_runtime(*thread, {"malloc", "__libc_malloc", "_int_malloc", "_int_free", "calloc",
                               "__libc_calloc", "nanov2_", "szone_", "tiny_", "small_"})) {
    return {FaultSite::Kind::allocator};
  }
  return site;
}

FaultSite hang_site(const Failure& failure, std::span<const std::string> ignored_frames) {
  const ThreadStack* chosen = nullptr;
  ThreadRole best = ThreadRole::none;
  for (const ThreadStack& thread : failure.threads) {
    const Frames frames = telling_frames(thread, ignored_frames);
    if (thread.running && !frames.empty() && is_generated(*frames.front()))
      return {FaultSite::Kind::kernel};
    if (const ThreadRole role = role_of(thread, frames); role > best) {
      best = role;
      chosen = &thread;
    }
  }
  if (chosen == nullptr) return {};
  const Frames frames = telling_frames(*chosen, ignored_frames);
  const Phase phase = failure.activity.phase;
  // An interpreter's stack looks the same whichever script hangs.
  if (best != ThreadRole::compiler &&
      (phase == Phase::command || may_wait_for_device(*chosen, frames, phase)))
    return {};
  return chosen->running ? busy_site(frames) : innermost_site(frames, waiting_frames);
}

}  // namespace clbench::signatures
