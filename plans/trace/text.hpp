#pragma once

// Traces as text for people.

#include <string>

#include "plans/trace/constants.hpp"
#include "plans/trace/trace.hpp"

namespace clbench::trace {

/// As in "queue1".
std::string name_of(Object object);

/// As in "CL_INVALID_VALUE".
std::string status_text(std::int32_t status);

/// The type of a query's answer, if the table knows it.
std::optional<AnswerType> answer_type(const Call& call);

/// One value of that type, with long data cut short.
std::string value_text(const Type& type, const Arg& value);

/// One printable line in the manner of strace, without the call's number.
std::string call_text(const Call& call);

/// The same, after its number and, unless that is the first, its thread.
std::string numbered_text(const Call& call);

/// A line for each call of a trace that was generated or written by hand, with all of its data, so
/// that parse_listing() can read it again. "host1@8" lies 8 bytes into a page.
std::string listing_of(const Trace& trace);

/// A numbered line for each call, and a last one if calls were left out.
std::string trace_text(const Trace& trace);

}  // namespace clbench::trace
