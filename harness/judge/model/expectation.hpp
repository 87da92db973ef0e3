#pragma once

// What the model says of calls: what a right driver does, and what the program did wrong.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/judge/model/contents.hpp"
#include "plans/trace/trace.hpp"

namespace clbench::model {

using trace::Arg;
using trace::Call;
using trace::Function;
using trace::Kind;
using trace::Object;

enum class Mistake : std::uint8_t {
  invalid_call,  ///< the driver must refuse it, so nothing undefined follows
  unknown_handle,
  use_after_release,
  released_too_often,
  released_while_held,  ///< while commands wait for a user event
  leak,
  hazard,
  source_changed,
  host_memory_changed,
  used_while_mapped,
  not_mapped,
  out_of_bounds,
  never_set,
  unflushed,
  blocking_in_callback,
  used_too_early,  ///< the memory of a non-blocking read or map
  shared_kernel,   ///< between threads
  failed_call,     ///< for a cause that may not be the program's
  portability,
};

/// As in "use_after_release".
std::string_view name_of(Mistake mistake);

/// A misuse of the API. Calls are given by their numbers, and 0 is none.
struct Finding {
  Mistake kind{};
  bool certain = true;  ///< otherwise it depends on something that the trace does not show
  std::uint64_t call = 0;
  std::uint64_t other_call = 0;
  std::string message;
  std::string_view section;  ///< of the OpenCL API specification, where the rule is
  std::string subject;       ///< tells apart the findings of one kind that the same calls can have
};

/// The subject of a finding that shows only because the program ended without doing something.
inline constexpr const char* left_undone = "left undone";

/// What a driver may do with a call. A later one overrides an earlier.
enum class Result : std::uint8_t {
  succeeds,     ///< unless it runs out of resources
  open,         ///< the specification or the trace does not settle it
  unsupported,  ///< it needs something that the device lacks, or that cannot be replayed
  refused,      ///< with some error; `error` is one that applies
  left_out,     ///< it cannot be made safely, and the rest of the trace does not need it
  undefined,    ///< anything at all, by the program's fault
};

/// What a query must answer, or the status that a callback must be given.
struct Answer {
  enum class Match : std::uint8_t {
    exactly,
    any_order,
    at_least,
    has_bits,
    other_than,
  };
  Match match = Match::exactly;
  std::vector<Arg> items;    ///< text is one item, and is compared without white space at its ends
  std::string_view rule;     ///< empty for "the query gives what the object was made with"
  std::string_view section;  ///< empty for the call's own
};

struct Expectation {
  Result result = Result::succeeds;
  std::int32_t error = 0;
  std::string reason;  ///< for any result but `succeeds`: a clause with no capital or full stop
  /// The reason is one of the device's limits or features, and not something that a replay lacks.
  bool exceeds_device = false;
  std::optional<Answer> answer;
  /// For a map: where the pointer must point, if the object uses host memory.
  std::optional<Arg> pointer;
  /// It blocks on a user event that is not set yet, so it returns only if another thread sets that.
  bool waits_for_host = false;
  /// The program learned here that this event was complete, so a replay waits for it first.
  Object waits_for;
  /// Queues that a replay flushes first, because the program relied on luck for their progress.
  std::vector<Object> flushes;
  std::vector<Object> earlier_callbacks;  ///< that must have run before this one
  std::vector<Finding> findings;
};

/// Bytes that the host may read from now on, because a command has completed.
struct Arrival {
  std::uint64_t call = 0;  ///< that enqueued the command
  Function function{};
  Arg pointer;   ///< host memory, a mapping or SVM
  Pieces bytes;  ///< as packed rows
};

/// A driver's breach of the specification.
struct Deviation {
  std::uint64_t call = 0;
  Function function{};
  std::string rule;  ///< the same words wherever the same bug shows, so that it can be signed
  std::string_view section;
  std::string detail;                 ///< this instance, with its values
  std::optional<std::int32_t> error;  ///< if a valid call was refused
};

/// Whether any call may give this error, for lack of memory or of other resources.
bool is_shortage(std::int32_t error);

/// Holds the status and the outputs of a call that was made against what was expected of it.
std::optional<Deviation> judge(const Call& made, const Expectation& expected);

/// Holds the packed rows that the host found against those that should have arrived.
std::optional<Deviation> judge(const Arrival& arrival, std::span<const std::uint8_t> found);

}  // namespace clbench::model
