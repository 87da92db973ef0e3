#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/descriptor.hpp"

namespace clbench::protocol {

/// Where a child finds its end of the channel. Drivers write to stdout, so that will not do.
inline constexpr int channel_descriptor = 3;

/// Something other than a message came through a channel.
class ChannelGarbled : public std::runtime_error {
 public:
  ChannelGarbled() : std::runtime_error("the worker's channel carried something unreadable") {}
};

/// One end of a socket that carries whole messages.
class Channel {
 public:
  Channel() = default;
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// The end that this process was started with. Its own children will not inherit it.
  static Channel inherited();

  int descriptor() const { return socket_.get(); }

  /// False if the other end has gone.
  bool send(std::string_view message) const;
  /// Waits for a message; nothing once the other end has gone. Throws ChannelGarbled.
  std::optional<std::string> receive();

  /// Reads once, and closes this end if the other has gone.
  void read_more();
  /// The next message that has been read whole, if any. Throws ChannelGarbled.
  std::optional<std::string> take();

 private:
  Descriptor socket_;
  std::string unread_;
};

}  // namespace clbench::protocol
