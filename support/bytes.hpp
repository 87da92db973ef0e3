#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace clbench {

using Bytes = std::vector<std::uint8_t>;

/// The memory of a contiguous range of values.
template <class Range>
Bytes bytes_of_each(const Range& values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(std::data(values));
  return Bytes(first, first + std::span(values).size_bytes());
}

/// The same memory, in place, for what takes text: files, hashes and sockets.
template <class Range>
std::string_view chars_of(const Range& values) {
  return {reinterpret_cast<const char*>(std::data(values)), std::span(values).size_bytes()};
}

/// The memory of one value.
template <class T>
Bytes bytes_of(const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  return bytes_of_each(std::span(&value, 1));
}

/// `bytes` seen as values. They must be aligned for T, as the start of a Bytes is.
template <class T>
std::span<const T> view_as(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

}  // namespace clbench
