#include "harness/run/matrix/progress.hpp"

#include <fmt/format.h>

#include "results/names.hpp"
#include "results/report/format.hpp"
#include "support/text.hpp"

namespace clbench::matrix {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

std::string result_line(const Result& result) {
  const Device& device = result.target->device;
  std::string line = fmt::format("{:<11} {} on {}", name_of(result.status), result.case_id,
                                 result.target->driver.name);
  if (!device.type.empty()) line += fmt::format(" ({} {})", device.type, device.index);
  if (const auto time = median_ns(result)) return line + ": " + report::format_duration(*time);
  return result.detail.empty() ? line : line + ": " + report::abridged(result.detail, 160);
}

}  // namespace

Progress::~Progress() {
  if (terminal_) log_ << erase_line << std::flush;
}

void Progress::expect(std::size_t cells, double effort) {
  const std::lock_guard lock(mutex_);
  cells_ = cells;
  effort_ = effort;
  clock_ = {};
}

void Progress::advance(double effort) {
  const std::lock_guard lock(mutex_);
  effort_spent_ += effort;
}

void Progress::working_on(const std::string& what) {
  const std::lock_guard lock(mutex_);
  current_ = what;
  redraw();
}

void Progress::finished(std::size_t cells, const std::vector<Result>& results) {
  const std::lock_guard lock(mutex_);
  finished_ += cells;
  for (const Result& result : results) {
    const bool news = is_failure(result.status) && result.status != Status::not_run;
    // A suite's own row stands for its tests, which have no parameters.
    const bool is_test = result.parameters.empty() && !result.timing;
    if (news || !(terminal_ || is_test))
      print_line(fmt::format("[{}/{}] {}", finished_, cells_, result_line(result)));
  }
}

void Progress::warn(const std::string& message) { say("bench: " + message); }

void Progress::say(const std::string& line) {
  const std::lock_guard lock(mutex_);
  print_line(line);
}

void Progress::show_state(const std::string& line) {
  working_on(line);
  const std::lock_guard lock(mutex_);
  if (terminal_ || since_state_.elapsed() < Seconds(20)) return;
  since_state_ = {};
  print_line(line);
}

void Progress::expect_more(double effort, std::size_t cells) {
  const std::lock_guard lock(mutex_);
  cells_ += cells;
  effort_ += effort;
}

void Progress::print_line(const std::string& line) {
  log_ << (terminal_ ? erase_line : "") + printable_line(line) + '\n' << std::flush;
  redraw();
}

void Progress::redraw() {
  if (!terminal_) return;
  std::string line = cells_ == 0 ? "" : fmt::format("[{}/{}] ", finished_, cells_);
  if (effort_spent_ > 0 && effort_spent_ < effort_) {
    line += fmt::format("about {} left: ", report::format_duration(clock_.elapsed_ns() *
                                                                   (effort_ / effort_spent_ - 1)));
  }
  // With wrapping off, a narrow terminal cuts the line and can still redraw it.
  log_ << fmt::format("{}\x1b[?7l{}{}\x1b[?7h", erase_line, line, printable_line(current_))
       << std::flush;
}

}  // namespace clbench::matrix
