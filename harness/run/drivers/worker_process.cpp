#include "harness/run/drivers/worker_process.hpp"

#include <fmt/format.h>

#include <csignal>

#include <cmath>
#include "harness/run/drivers/host.hpp"
#include "harness/run/drivers/host_trouble.hpp"
#include "results/names.hpp"
#include "support/range.hpp"
#include "support/text.hpp"

namespace clbench::drivers {
namespace {

using Cause = supervisor::ProcessEnd::Cause;

supervisor::ProcessSpec worker_spec(const Driver& driver, const std::filesystem::path& folder,
                                    const ChildLimits& limits, const SimulatorLog& simulator_log) {
  return {
      .argv = {supervisor::Supervisor::worker_program(
          is_framework(driver.build.library) ? "bench-worker" : system_conventions().icd_worker)},
      .environment = simulator_log.directed_here(driver_environment(driver, folder)),
      .folder = folder,
      .timeout = limits.timeout,
      .memory_limit = limits.memory,
      .trace = limits.trace && driver.trace,
      .channel = true,
      .clean_exit = protocol::worker_clean_exit};
}

std::string where(const Activity& activity) {
  if (activity.phase == Phase::command) return "";
  if (activity.phase == Phase::none) return " before the worker began";
  if (activity.phase == Phase::exit) return " at exit, after a right result";
  const std::string kernel = activity.kernel.empty() ? "" : " of " + activity.kernel;
  if (activity.call.empty())
    return fmt::format(" during the {}{}", name_of(activity.phase), kernel);
  return fmt::format(" in {}{}", activity.call,
                     activity.kernel.empty() ? "" : " (kernel " + activity.kernel + ")");
}

/// Whether no driver can be to blame: none was loaded yet, or only our own code was at work.
bool is_our_fault(const Failure& failure) {
  const Phase phase = failure.activity.phase;
  if (phase == Phase::none || phase == Phase::prepare) return true;
  if (phase != Phase::check) return false;
  if (failure.status == Status::timeout ||
      failure.output.find("terminate called") != std::string::npos ||
      failure.output.find("libc++abi: terminating") != std::string::npos)
    return true;
  if (failure.threads.empty() || failure.threads.front().frames.empty()) return false;
  const std::string& module = failure.threads.front().frames.front().module;
  return module.ends_with("/bench-worker") || module.ends_with("/bench-worker-icd");
}

}  // namespace

Seconds timeout_from(std::optional<double> given) {
  return Seconds(within("--timeout", given, ChildLimits().timeout.count(), 0.001, 1e7));
}

Failure failure_of(supervisor::ProcessEnd end, const Activity& activity,
                   const ChildLimits& limits) {
  Failure failure{.status = end.cause == Cause::timed_out ? Status::timeout : Status::crash,
                  .activity = activity,
                  .threads = std::move(end.threads),
                  .output = std::move(end.output),
                  .kernel_log = std::move(end.kernel_log)};
  if (end.cause == Cause::timed_out) {
    failure.timeout_s = limits.timeout.count();
    failure.stalled_s = std::round(end.stalled.count() * 10) / 10;
    failure.detail = fmt::format("still running after {:g} s", limits.timeout.count());
  } else if (end.cause == Cause::out_of_memory) {
    failure.detail = fmt::format("used more than {} MB of memory", limits.memory >> 20);
  } else if (end.cause == Cause::signalled) {
    failure.detail = failure.signal = supervisor::signal_name(end.signal);
  } else {
    failure.exit_code = end.exit_code;
    failure.detail = fmt::format("exit({})", end.exit_code);
  }
  failure.detail += where(activity);
  if (end.unkillable) failure.detail += "; it is stuck in the kernel, and outlived SIGKILL";
  if (end.stopped) {
    failure.status = Status::error;
    failure.detail = "it was suspended by a signal, and so was " + failure.detail;
  }
  return failure;
}

WorkerProcess::WorkerProcess(supervisor::Supervisor& supervisor, const Driver& driver,
                             const std::filesystem::path& folder, const ChildLimits& limits)
    : limits_(limits),
      folder_(folder),
      simulator_log_(driver, folder),
      child_(supervisor, worker_spec(driver, folder, limits, simulator_log_)) {}

void WorkerProcess::send(const protocol::ToWorker& message) {
  child_.restart_clock();
  child_.send(protocol::encoded(message));
}

std::optional<protocol::FromWorker> WorkerProcess::receive() {
  if (last_words_ || garbled_) return std::nullopt;
  std::optional<protocol::FromWorker> message;
  try {
    const auto bytes = child_.receive();
    if (!bytes) return std::nullopt;
    message = protocol::decoded_from_worker(*bytes);
  } catch (const protocol::ChannelGarbled&) {
    message.reset();
  }
  if (!message) {
    garbled_ = true;
    child_.kill();
  } else if (const auto* activity = std::get_if<Activity>(&*message)) {
    // The host's reference and its check are no part of the driver's time.
    const bool hosts_work = activity_.phase == Phase::prepare || activity_.phase == Phase::check;
    if (hosts_work) child_.restart_clock();
    activity_ = *activity;
  } else if (auto* ended = std::get_if<protocol::Ended>(&*message)) {
    last_words_ = std::move(*ended);
    return std::nullopt;
  }
  return message;
}

Failure WorkerProcess::judged(supervisor::ProcessEnd end) const {
  if (last_words_ && last_words_->failure) {
    Failure failure = *last_words_->failure;
    failure.output = std::move(end.output);
    failure.kernel_log = std::move(end.kernel_log);
    return failure;
  }
  const bool cut_off = end.cause == Cause::exited && end.exit_code == protocol::worker_cut_off_exit;
  if (garbled_ || cut_off) {
    return {.status = Status::error,
            .activity = activity_,
            .detail = fmt::format("the worker's channel was {}{}",
                                  garbled_ ? "written over" : "closed", where(activity_)),
            .output = std::move(end.output)};
  }
  Failure failure = failure_of(std::move(end), activity_, limits_);
  if (failure.signal == "SIGTERM" || failure.signal == "SIGINT" || failure.signal == "SIGHUP") {
    failure.status = Status::error;
    failure.detail = "the worker was ended from outside: " + failure.detail;
  } else if (is_our_fault(failure)) {
    failure.status = Status::error;
    failure.detail = "clbench's own work failed: " + failure.detail;
  }
  return failure;
}

std::optional<Failure> WorkerProcess::finish() {
  while (receive()) {
  }
  supervisor::ProcessEnd end = child_.wait();
  peak_memory_ = end.peak_memory;
  if (auto found = simulator_finding()) return found;
  const bool clean = end.cause == Cause::exited && end.exit_code == protocol::worker_clean_exit;
  if (clean && last_words_ && !last_words_->failure) return std::nullopt;
  Failure failure = judged(std::move(end));
  excuse_shortage(failure, folder_);
  return failure;
}

}  // namespace clbench::drivers
