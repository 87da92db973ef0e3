#pragma once

#include <cstdio>
#include <cstdlib>

#include "harness/run/protocol/channel.hpp"
#include "harness/run/protocol/protocol.hpp"

namespace clbench::worker {

/// The `bench` at the other end of the channel. Without it a worker has no purpose, and exits.
class Parent {
 public:
  void send(const protocol::FromWorker& message) const {
    if (!channel_.send(protocol::encoded(message))) std::_Exit(protocol::worker_cut_off_exit);
  }

  protocol::ToWorker receive() {
    const auto bytes = channel_.receive();
    auto message = bytes ? protocol::decoded_to_worker(*bytes) : std::nullopt;
    if (!message) std::_Exit(protocol::worker_cut_off_exit);
    return std::move(*message);
  }

  /// Reports the failure and exits at once, before a broken driver can turn it into another.
  [[noreturn]] void give_up(const Failure& failure) const { end_now(failure); }

  /// Says its last words, and exits with no exit handler run.
  [[noreturn]] void end_now(const std::optional<Failure>& failure = std::nullopt) const {
    send(protocol::Ended{failure});
    std::fflush(nullptr);
    std::_Exit(protocol::worker_clean_exit);
  }

 private:
  protocol::Channel channel_ = protocol::Channel::inherited();
};

}  // namespace clbench::worker
