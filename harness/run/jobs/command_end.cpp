#include "harness/run/jobs/command_end.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>
#include "results/signature/wrapped_output.hpp"
#include "support/text.hpp"

namespace clbench::jobs {
namespace {

using Cause = supervisor::ProcessEnd::Cause;

// These exit statuses are the shell's conventions, and Automake's for a skip.
constexpr int skip_exit = 77;
constexpr int not_executable_exit = 126;
constexpr int not_found_exit = 127;
constexpr int signal_exit_base = 128;

/// A shell or an interpreter turns its child's crash into an exit status. This turns it back.
void look_through_wrappers(supervisor::ProcessEnd& end, const drivers::Driver& driver) {
  const int implied = end.cause == Cause::signalled ? end.signal : end.exit_code - signal_exit_base;
  const supervisor::HelperFault* fault = fault_in_driver(end, driver);
  if (!end.helper_faults.empty()) {
    const supervisor::HelperFault& last = end.helper_faults.back();
    if (fault == nullptr && (last.wrapped || last.signal == implied)) fault = &last;
  }
  if (end.cause == Cause::signalled && (fault == nullptr || fault->signal != end.signal)) return;
  if (fault != nullptr) {
    end.signal = fault->signal;
    end.threads = {fault->stack};
  } else if (end.traced ? end.fatal_signals.contains(implied)
                        : supervisor::is_fault_signal(implied)) {
    end.signal = implied;
  } else {
    return;
  }
  end.cause = Cause::signalled;
}

std::string last_line_of(std::string_view text) {
  const auto lines = split(trimmed(text), "\r\n");
  return lines.empty() ? "" : std::string(trimmed(lines.back().substr(0, 400)));
}

/// Returns the last line of stderr. If a shell reported an abort there, the program's own last line
/// and that report come before it.
std::string last_error_lines(std::string_view text) {
  const std::string_view own = signatures::before_abort_report(text);
  if (own.size() == text.size()) return last_line_of(text);
  const std::string_view rest = trimmed(text.substr(own.size()));
  const std::string_view report = rest.substr(0, rest.find_first_of("\r\n"));
  return last_line_of(own) + '\n' + last_line_of(report) +
         (report.size() == rest.size() ? "" : '\n' + last_line_of(rest));
}

}  // namespace

const supervisor::HelperFault* fault_in_driver(const supervisor::ProcessEnd& end,
                                               const drivers::Driver& driver) {
  const auto is_drivers = [&](const Frame& frame) {
    const std::filesystem::path file = frame.module;
    return file.empty() || frame.symbol.starts_with("_pocl_kernel_") ||
           (driver.files.contains(file) && !file.filename().string().starts_with("libpthread"));
  };
  const auto found =
      std::ranges::find_if(end.helper_faults, [&](const supervisor::HelperFault& fault) {
        return std::ranges::any_of(fault.stack.frames, is_drivers);
      });
  return found == end.helper_faults.end() ? nullptr : &*found;
}

std::optional<Failure> command_failure(supervisor::ProcessEnd end, const drivers::Driver& driver,
                                       const drivers::ChildLimits& limits) {
  const int code = end.exit_code;
  if (end.cause == Cause::exited && code == 0) return std::nullopt;
  if (end.cause == Cause::signalled || (end.cause == Cause::exited && code != skip_exit))
    look_through_wrappers(end, driver);
  // The two streams are kept apart, because their order in the mixed output is partly chance.
  const bool aborted = end.cause == Cause::signalled && end.signal == SIGABRT;
  std::vector<std::string> last_words{
      last_line_of(end.stdout_tail),
      aborted ? last_error_lines(end.stderr_tail) : last_line_of(end.stderr_tail)};
  Failure failure = drivers::failure_of(std::move(end), {.phase = Phase::command}, limits);
  failure.last_words = std::move(last_words);
  if (!failure.exit_code) return failure;

  const bool never_began = code == not_executable_exit || code == not_found_exit;
  failure.status = code == skip_exit ? Status::skip : never_began ? Status::error : Status::wrong;
  failure.detail = fmt::format("{}exit status {}", never_began ? "it could not start: " : "", code);
  if (const auto line = last_line_of(signatures::without_colours(failure.output)); !line.empty())
    failure.detail += ": " + line;
  return failure;
}

}  // namespace clbench::jobs
