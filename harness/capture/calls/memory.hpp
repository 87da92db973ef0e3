#pragma once

// Reads the program's memory, which may be shorter than its calls claim, or gone.

#include <optional>

#include "harness/capture/calls/log.hpp"
#include "plans/trace/region.hpp"
#include "plans/trace/stream.hpp"

namespace clbench::calls {

using trace::Region;
using trace::Word;

/// False if some of the bytes cannot be read. With `is_fresh`, the program has just passed the
/// pointer, so its first page is taken on trust, which saves a system call.
bool copy_memory(Word address, std::span<std::uint8_t> into, bool is_fresh);

/// Where the bytes that are read will be kept.
struct Destination {
  const trace::StreamWriter& writer;
  const Log& log;
};

/// Returns the region as packed rows. Chunks that the destination has are not compressed again, and
/// with no destination none is, which serves only for `hash_of`. Throws std::length_error, without
/// having copied the region, if the destination has no room for it.
std::optional<trace::Data> read_memory(Word address, const Region& given, bool is_fresh,
                                       const Destination* destination);

Word hash_of(const trace::Data& data);

}  // namespace clbench::calls
