#pragma once

// Reads the program's memory, which may be shorter than its calls claim, or gone.

#include <optional>

#include "plans/trace/region.hpp"
#include "plans/trace/stream.hpp"

namespace clbench::calls {

using trace::Region;
using trace::Word;

/// False if some of the bytes cannot be read. With `is_fresh`, the program has just passed the
/// pointer, so its first page is taken on trust, which saves a system call.
bool copy_memory(Word address, std::span<std::uint8_t> into, bool is_fresh);

/// The region as packed rows. Chunks that `writer` has are not compressed again, and with no writer
/// none is, which serves only for `hash_of`.
std::optional<trace::Data> read_memory(Word address, const Region& given, bool is_fresh,
                                       const trace::StreamWriter* writer);

Word hash_of(const trace::Data& data);

}  // namespace clbench::calls
