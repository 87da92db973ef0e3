#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "plans/trace/trace.hpp"

namespace clbench::trace {

/// Writes a trace by hand. Arguments are given by name, and those left out are zero or null.
///
///   Builder trace;
///   const Object context = trace.context(), queue = trace.queue(context);
///   const Object buffer = trace.buffer(context, 64);
///   const Object event = trace.add(Function::clEnqueueReadBuffer,
///       {{"command_queue", queue}, {"buffer", buffer}, {"size", 64}, {"ptr", trace.host()},
///        {"event", Builder::wanted()}});
class Builder {
 public:
  using Args = std::vector<std::pair<std::string_view, Arg>>;

  Builder() = default;
  /// Goes on from `trace`, with names that it does not use.
  explicit Builder(Trace trace);
  /// Starts an empty trace, whose names come after these of highest_numbers().
  explicit Builder(const std::array<std::uint32_t, kind_count>& used);

  /// The target's device and platform.
  static constexpr Object device{Kind::device, 1};
  static constexpr Object platform{Kind::platform, 1};

  /// For an output or a callback that is not null. New objects in it are given their names.
  static Arg wanted() { return Arg::list({}); }

  /// The call, with names for what it makes. A length that is left out is that of the array or the
  /// bytes that it counts, and a query is given room for its answer. Throws InputError if the call
  /// is malformed.
  Call make(Function function, const Args& args);
  /// Appends that call. Returns the object that it returns, or else the first that it makes in a
  /// parameter other than host memory: its event, for a command.
  Object add(Function function, const Args& args);
  Call& last() { return trace_.calls.back(); }

  Object fresh(Kind kind);
  /// Host memory for one call: a source with these bytes, or a target.
  Arg host(std::span<const std::uint8_t> bytes = {});

  // The usual objects, on the target's device.
  Object context();
  Object queue(Object context, Word properties = 0);
  Object buffer(Object context, Word size, Word flags = 0);
  /// Builds a program, and makes its kernel `name`.
  Object kernel(Object context, std::string_view source, std::string_view name);
  /// Asks for the whole answer to the query `name` of `object`.
  void query(Function function, Object object, Word name);

  const Trace& trace() const { return trace_; }
  Trace take() { return std::exchange(trace_, {}); }

 private:
  void name_outputs(Call& call);

  Trace trace_;
  std::array<std::uint32_t, kind_count> highest_{0, 1, 1};
};

}  // namespace clbench::trace
