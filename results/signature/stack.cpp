#include "results/signature/stack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace clbench {
namespace {

using Frames = std::vector<const Frame*>;

/// One function alone is often a helper that many bugs pass through; a third changes too often
/// between versions.
constexpr std::size_t naming_frames = 2;
/// A busy thread is caught at a random moment, so only its outermost calls are sure to recur.
constexpr std::size_t outer_frames = 5;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

std::string_view file_of(const Frame& frame) {
  return std::string_view(frame.module).substr(frame.module.rfind('/') + 1);
}

bool in_runtime(const Frame& frame) {
  return starts_with_any(file_of(frame),
                         {"libc.so", "libc-", "libpthread", "libm.so", "libdl", "ld-", "libgcc_s",
                          "libstdc++", "libc++", "libasan", "libubsan", "linux-vdso", "[vdso"});
}

/// The C and C++ runtimes, the ICD loader, ourselves, and ways of aborting.
bool is_plumbing(const Frame& frame) {
  return in_runtime(frame) ||
         starts_with_any(file_of(frame), {"bench-worker", "libOpenCL.", "libbenchmark"}) ||
         starts_with_any(function_name(frame.symbol), {"llvm::report_fatal_error", "llvm::llvm_unreachable",
                                        "llvm::report_bad_alloc", "llvm::sys::RunSignalHandlers",
                                        "std::", "core::panic", "core::result::unwrap_failed",
                                        "core::option::", "rust_", "__rust", "panic_abort::",
                                        "__clang_call_terminate", "__cxa_", "__cxxabiv1::"});
}

/// Intel and Mesa run kernels in anonymous memory, and PoCL in CACHE/NAME/SHAPE/NAME.so.
bool is_generated(const Frame& frame) {
  if (frame.module.empty() || frame.symbol.starts_with("_pocl_kernel_")) return true;
  const std::string_view file = file_of(frame);
  const auto shape = frame.module.rfind('/', frame.module.size() - file.size() - 2);
  return file.ends_with(".so") && !file.starts_with("lib") && shape != std::string::npos &&
         std::string_view(frame.module)
             .substr(0, shape)
             .ends_with(fmt::format("/{}", file.substr(0, file.size() - 3)));
}

bool in_compiler_library(const Frame& frame) {
  return starts_with_any(file_of(frame), {"libLLVM", "libclang"}) ||
         starts_with_any(function_name(frame.symbol), {"llvm::", "clang::"});
}

bool is_ignored(const Frame& frame, std::span<const std::string> globs) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return glob_matches(glob, std::string(file_of(frame))) ||
           (!frame.symbol.empty() &&
            (glob_matches(glob, frame.symbol) || glob_matches(glob, function_name(frame.symbol))));
  });
}

/// Without a symbol, only the offset tells functions apart, and it holds for one build.
std::string frame_name(const Frame& frame) {
  if (!frame.symbol.empty()) return function_name(frame.symbol);
  const std::string_view file = file_of(frame);
  return fmt::format("{}+{:#x}", file.substr(0, file.find(".so")), frame.offset);
}

/// The frames from the fault outwards: a driver's signal handler may stand above it.
std::span<const Frame> below_handlers(const ThreadStack& thread) {
  const auto& frames = thread.frames;
  return {std::find_if(frames.rbegin(), frames.rend(),
                       [](const Frame& frame) { return frame.symbol == "__restore_rt"; })
              .base(),
          frames.end()};
}

Frames telling_frames(const ThreadStack& thread, std::span<const std::string> ignored) {
  Frames kept;
  for (const Frame& frame : below_handlers(thread)) {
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

FaultSite innermost_site(const Frames& frames) {
  if (frames.empty()) return {};
  if (is_generated(*frames.front())) return {FaultSite::Kind::kernel};
  FaultSite site{FaultSite::Kind::driver, first_names(frames.begin(), frames.end(), naming_frames)};
  site.words = site.functions.front();
  const auto named = std::ranges::find_if(frames, [](auto* one) { return !one->symbol.empty(); });
  if (named != frames.begin() && named != frames.end())
    site.words += " under " + frame_name(**named);
  return site;
}

FaultSite busy_site(Frames frames) {
  // A compiler that takes for ever is in another of its passes each time.
  const auto library = std::find_if(frames.rbegin(), frames.rend(),
                                    [](auto* frame) { return in_compiler_library(*frame); });
  const bool compiling = library != frames.rend();
  if (compiling) frames.erase(frames.begin(), library.base());
  if (!compiling && frames.front()->symbol.empty()) frames.erase(frames.begin());
  if (frames.empty()) return {};
  FaultSite site{FaultSite::Kind::driver,
                 first_names(frames.rbegin(), frames.rend(), outer_frames)};
  if (site.functions.empty()) return {};
  site.words = (compiling ? "the compiler, under " : "") + site.functions.back();
  return site;
}

}  // namespace

std::string function_name(std::string_view symbol) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  std::string name;
  int depth = 0;
  for (std::size_t i = 0; i < symbol.size(); ++i) {
    const char letter = symbol[i];
    if (symbol.substr(i).starts_with(anonymous)) {
      i += anonymous.size() - 1;
    } else if (depth == 0 && name.ends_with("operator")) {
      return name.append(symbol.substr(i, symbol.find('(', i + 1) - i));
    } else if (letter == '<' || letter == '(' || letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == '>' || letter == ')' || letter == ']' || letter == '}') {
      depth = std::max(depth - 1, 0);
    } else if (depth == 0 && (letter == '.' || letter == '@')) {
      break;
    } else if (depth == 0 && letter == ' ') {
      if (symbol.substr(0, i).ends_with(')')) break;
      name.clear();  // That was the return type.
    } else if (depth == 0) {
      name += letter;
    }
  }
  constexpr std::size_t rust_hash = std::string_view("::h0123456789abcdef").size();
  if (name.size() > rust_hash && name.rfind("::h") == name.size() - rust_hash &&
      name.find_first_not_of("0123456789abcdef", name.size() - 16) == std::string::npos) {
    name.resize(name.size() - rust_hash);
  }
  return name.empty() ? std::string(symbol) : name;
}

FaultSite crash_site(const Failure& failure, std::span<const std::string> ignored_frames) {
  const auto thread = std::ranges::find_if(failure.threads, &ThreadStack::running);
  if (thread == failure.threads.end()) return {};
  const Frames frames = telling_frames(*thread, ignored_frames);
  FaultSite site = innermost_site(frames);
  if (site.kind == FaultSite::Kind::kernel) return site;
  if (auto cycle = endless_cycle(frames); !cycle.empty()) {
    return {FaultSite::Kind::recursion, cycle, cycle.front()};
  }
  if (called_runtime(*thread, {"malloc", "__libc_malloc", "_int_malloc", "_int_free", "calloc",
                               "__libc_calloc"})) {
    return {FaultSite::Kind::allocator};
  }
  return site;
}

FaultSite hang_site(const Failure& failure, std::span<const std::string> ignored_frames) {
  const ThreadStack* chosen = nullptr;
  Frames frames;
  // A driver's thread that is at work says more than the main one, which may spin as it waits.
  const auto rank = [](const ThreadStack& thread, const Frames& its) {
    if (its.empty()) return 0;
    if (!thread.running) return thread.main ? 1 : 0;
    if (std::ranges::any_of(its, [](auto* frame) { return in_compiler_library(*frame); })) return 4;
    return thread.main ? 2 : 3;
  };
  int best = 0;
  for (const ThreadStack& thread : failure.threads) {
    Frames its = telling_frames(thread, ignored_frames);
    if (thread.running && !its.empty() && is_generated(*its.front()))
      return {FaultSite::Kind::kernel};
    if (const int standing = rank(thread, its); standing > best) {
      best = standing;
      chosen = &thread;
      frames = std::move(its);
    }
  }
  if (chosen == nullptr) return {};
  // Every kernel that hangs a GPU leaves the host waiting in the same place.
  const Phase phase = failure.activity.phase;
  const bool opaque =
      best < 4 &&
      (frames.front()->symbol.empty() ||
       called_runtime(*chosen, {"ioctl", "__GI___ioctl", "poll", "__poll", "__GI___poll"}));
  if (phase == Phase::command || (opaque && (phase == Phase::launch || phase == Phase::timing))) {
    if (best < 4) return {};
  }
  return chosen->running ? busy_site(frames) : innermost_site(frames);
}

}  // namespace clbench
