#include "harness/run/protocol/channel.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cstdint>
#include <cstring>

namespace clbench::protocol {
namespace {

/// A message is this mark, its length in four bytes, and its content.
constexpr std::string_view message_mark = "\xc1\xbe\x9c\x48";
constexpr std::size_t header_bytes = message_mark.size() + sizeof(std::uint32_t);
constexpr std::uint32_t max_message_bytes = 2047U << 20;

}  // namespace

Channel Channel::inherited() {
  checked(fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC), "the channel to bench");
  return Channel(Descriptor(channel_descriptor));
}

bool Channel::send(std::string_view message) const {
  const auto length = static_cast<std::uint32_t>(message.size());
  std::string frame(message_mark);
  frame.append(reinterpret_cast<const char*>(&length), sizeof length).append(message);
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

std::optional<std::string> Channel::receive() {
  while (true) {
    if (auto message = take()) return message;
    if (!socket_.is_open()) return std::nullopt;
    read_more();
  }
}

void Channel::read_more() {
  std::array<char, 1 << 16> block;
  const ssize_t count = read(socket_.get(), block.data(), block.size());
  if (count > 0) {
    unread_.append(block.data(), static_cast<std::size_t>(count));
  } else if (count == 0 || errno != EINTR) {
    socket_ = Descriptor();
  }
}

std::optional<std::string> Channel::take() {
  if (!message_mark.starts_with(std::string_view(unread_).substr(0, message_mark.size()))) {
    throw ChannelGarbled();
  }
  if (unread_.size() < header_bytes) return std::nullopt;
  std::uint32_t length = 0;
  std::memcpy(&length, unread_.data() + message_mark.size(), sizeof length);
  if (length > max_message_bytes) throw ChannelGarbled();
  if (unread_.size() < header_bytes + length) return std::nullopt;
  std::string message = unread_.substr(header_bytes, length);
  unread_.erase(0, header_bytes + length);
  return message;
}

}  // namespace clbench::protocol
