#pragma once

// These pure functions say what each moment of a timed replay was spent on.

#include <string>
#include <vector>

#include "harness/run/player/timeline.hpp"
#include "plans/trace/trace.hpp"
#include "results/profile.hpp"

namespace clbench::player {

/// The name of the entry for the time before kernels first start, in which drivers generate code.
inline constexpr const char* first_launches = "first launches";

/// Whether the call enqueues a kernel or a transfer, as opposed to a marker or the like.
bool enqueues_work(const trace::Call& call);

/// Returns the kind of the command that the call enqueues, and its kernel's or its function's name.
ProfileEntry command_entry(const trace::Trace& trace, const trace::Call& call);

/// Returns the kind and the name of the span's own entry.
ProfileEntry host_entry(const trace::Call& call, HostSpan::Role role);

/// Gives each moment to one entry. While the device runs commands, they share the time equally.
/// Otherwise it goes to the call that the host is in, and to no entry if the host is in none.
std::vector<ProfileEntry> breakdown(const trace::Trace& trace, const Timeline& timeline);

}  // namespace clbench::player
