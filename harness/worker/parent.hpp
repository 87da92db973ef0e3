#pragma once

#include <cstdio>
#include <cstdlib>

#include "harness/supervisor/channel.hpp"
#include "harness/worker/protocol.hpp"

namespace clbench {

/// The `bench` at the other end of the channel. Without it a worker has no purpose, and exits.
class Parent {
 public:
  void tell(const Report& report) const {
    if (!channel_.send(encoded_report(report))) std::_Exit(worker_cut_off_exit);
  }

  Order next_order() {
    const auto message = channel_.receive();
    auto order = message ? decoded_order(*message) : std::nullopt;
    if (!order) std::_Exit(worker_cut_off_exit);
    return std::move(*order);
  }

  /// Reports the failure and exits at once, before a broken driver can turn it into another.
  [[noreturn]] void give_up(const Failure& failure) const {
    tell(Ended{failure});
    std::fflush(nullptr);
    std::_Exit(worker_clean_exit);
  }

 private:
  Channel channel_ = Channel::inherited();
};

}  // namespace clbench
