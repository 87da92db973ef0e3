#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/run/protocol/channel.hpp"
#include "harness/run/supervisor/kernel_log.hpp"
#include "harness/run/supervisor/process.hpp"
#include "harness/run/supervisor/shared_streams.hpp"
#include "harness/run/supervisor/supervisor.hpp"
#include "harness/run/supervisor/system.hpp"

namespace clbench::supervisor {

class SignalRelay;
class Watcher;

/// A live process under our limits. Destroying this kills the process and all that it started.
/// Only the time spent waiting for it in `receive` and `wait` counts towards its timeout. Both
/// throw Interrupted, unless the process runs in the foreground and so gets the signal itself.
class Child {
 public:
  /// Throws InputError if the process cannot start.
  Child(Supervisor& supervisor, ProcessSpec spec);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void send(std::string_view message) const { channel_.send(message); }
  /// The next message; nothing if the process has ended first. Throws ChannelGarbled.
  std::optional<std::string> receive();
  ProcessEnd wait();

  void pause();
  void resume();
  void kill();

  /// Ends the process as its timeout would, with the stack of every thread.
  void give_up();
  /// Gives the process its whole timeout again.
  void restart_clock() { waited_ = {}; }
  void set_timeout(Seconds timeout) { spec_.timeout = timeout; }
  /// The files whose code it has loaded.
  std::set<std::filesystem::path> modules() const;

 private:
  void start_isolated();
  void start_in_foreground();
  void add_tails_of_files();
  void relay_signals();
  void poll_once();
  void let_writers_finish();
  void measure_usage();
  void enforce_limits();
  void examine_and_kill();
  bool read_output(Descriptor& pipe);

  Supervisor& supervisor_;
  Supervisor::LiveChild live_{supervisor_};
  ProcessSpec spec_;
  std::string mark_;
  KernelLog kernel_log_;
  protocol::Channel channel_;
  Descriptor output_pipe_;
  Descriptor stdout_pipe_;  ///< only if stdout is kept
  ProcessEnd seen_;         ///< its output so far

  // Only a foreground process has these.
  std::optional<SharedStream> shared_out_;
  std::optional<SharedStream> shared_err_;
  std::unique_ptr<SignalRelay> relay_;

  std::unique_ptr<Watcher> watcher_;
  Seconds waited_{};
  Seconds since_measuring_{};
  Seconds stalled_{};
  Usage usage_;
  std::uint64_t peak_memory_ = 0;
  bool ended_ = false;
  std::optional<ProcessEnd::Cause> limit_passed_;
};

}  // namespace clbench::supervisor
