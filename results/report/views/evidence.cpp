#include "results/report/views/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/names.hpp"
#include "results/report/format.hpp"

namespace clbench::report {
namespace {

std::string frame_text(const Frame& frame) {
  if (frame.module.empty()) return "(anonymous memory: generated code)";
  constexpr std::size_t symbol_width = 160;
  return fmt::format("{} ({}+{:#x})",
                     frame.symbol.empty() ? "??" : abridged(frame.symbol, symbol_width),
                     frame.module.substr(frame.module.rfind('/') + 1), frame.offset);
}

std::string frames_text(const std::vector<Frame>& frames) {
  std::string text;
  for (std::size_t first = 0, end = 0; first < frames.size(); first = end) {
    const std::string line = frame_text(frames[first]);
    while (end < frames.size() && frame_text(frames[end]) == line) ++end;
    text += fmt::format("#{:<3} {}{}\n", first, line,
                        end - first > 1 ? fmt::format(", {} times", end - first) : "");
  }
  return text;
}

}  // namespace

std::string stacks_text(const std::vector<ThreadStack>& threads) {
  struct Alike {
    const ThreadStack* thread;
    std::string frames;
    int others = 0;
  };
  std::vector<Alike> stacks;
  for (const bool running : {true, false}) {
    for (const ThreadStack& thread : threads) {
      if (thread.running != running) continue;
      std::string frames = frames_text(thread.frames);
      const auto same = std::ranges::find(stacks, frames, &Alike::frames);
      same == stacks.end() ? stacks.push_back({&thread, std::move(frames)}) : void(++same->others);
    }
  }
  std::string text;
  for (const auto& [thread, frames, others] : stacks) {
    text += fmt::format("{} '{}'{}{}:\n{}", thread->main ? "Main thread" : "Thread", thread->name,
                        others > 0 ? fmt::format(" and {} more", others) : "",
                        threads.size() == 1 ? ""
                        : thread->running   ? ", running"
                                            : ", waiting",
                        frames);
  }
  return text;
}

Document evidence_document(const Failure& failure) {
  const Activity& activity = failure.activity;
  std::string place;
  if (activity.phase != Phase::none) place += fmt::format(" in phase {}", name_of(activity.phase));
  if (!activity.call.empty()) place += ", call " + activity.call;
  if (!activity.kernel.empty()) place += ", kernel " + activity.kernel;
  Document document;
  document.line({{with_spaces(name_of(failure.status)), Tone::bad}, place + ": ", failure.detail});
  document.block(stacks_text(failure.threads), "Stack");
  document.block(failure.build_log, "Build log");
  document.block(failure.output, "End of the output");
  document.block(failure.kernel_log, "Kernel log");
  return document;
}

}  // namespace clbench::report
