#pragma once

// What happens before what, among commands. It knows nothing of memory or of calls.

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace clbench::model {

using CommandId = std::uint32_t;
using QueueId = std::uint32_t;

/// A command is *held* while it waits, directly or not, for a user event that is not set; then it
/// is *free*; and it is *done* once the host has learned that it is complete. Each step costs
/// constant time on average, but for `before` in an out-of-order queue, whose search is bounded.
class Order {
 public:
  struct Kind {
    bool waits_for_all = false;  ///< that were enqueued before it in its queue
    bool is_barrier = false;     ///< all that follow in its queue wait for it
  };
  enum class Known { no, yes, unknown };

  QueueId add_queue(bool in_order);
  CommandId add_user_event();
  CommandId add_command(QueueId queue, std::vector<CommandId> waits, Kind kind);
  /// Whether a command that was added like that would be held.
  bool would_be_held(QueueId id, const std::vector<CommandId>& waits, Kind kind) const;

  /// Frees a user event. Returns the commands that this frees, each after all that it waits for.
  std::vector<CommandId> set(CommandId user_event);
  /// Marks a free command as done, with all that it waits for, and appends those to `newly`.
  void complete(CommandId id, std::vector<CommandId>& newly);
  /// The same for all that the queue had when its length was `length`. False if some are held.
  bool finish(QueueId id, std::uint32_t length, std::vector<CommandId>& newly);

  /// Whether `earlier` must be complete before `later` starts. Both are free.
  Known before(CommandId earlier, CommandId later) const;

  bool is_held(CommandId command) const { return commands_[command].blockers > 0; }
  bool is_done(CommandId command) const { return commands_[command].done; }
  /// The held commands that name this held one in their wait lists, or follow it in their queue.
  const std::vector<CommandId>& waiters(CommandId command) const {
    return commands_[command].waiters;
  }
  /// A user event that holds the command.
  CommandId holder(CommandId id) const;
  /// A held command among the first `length` of the queue.
  std::optional<CommandId> held_in(QueueId queue, std::uint32_t length) const;
  std::uint32_t length(QueueId queue) const { return queues_[queue].length; }
  /// From 1, in its queue.
  std::uint32_t position(CommandId command) const { return commands_[command].position; }
  bool share_in_order_queue(CommandId a, CommandId b) const;

 private:
  /// For some queues, how many of their first commands are complete. It is sorted by queue.
  using Clock = std::vector<std::pair<QueueId, std::uint32_t>>;

  struct Command {
    QueueId queue = 0;
    std::uint32_t position = 0;
    std::uint32_t blockers = 0;
    std::uint32_t rank = 0;  ///< in the order of becoming free
    CommandId chain = 0;     ///< the first of a run in which each waits for the last
    bool ends_chain = true;
    bool has_waiters = false;
    bool covers_queue = false;  ///< it completes after all that precede it in its queue
    bool done = false;
    mutable std::uint32_t search = 0;
    std::vector<CommandId> waits;
    std::vector<CommandId> waiters;
    std::shared_ptr<const Clock> clock;  ///< when it starts
  };

  struct Queue {
    bool in_order = true;
    std::uint32_t length = 0;
    std::uint32_t done_length = 0;  ///< at least so many of its first commands are done
    std::uint32_t held = 0;
    std::optional<CommandId> barrier;  ///< in an in-order queue, every command is one
    std::vector<CommandId> uncovered;  ///< the last that covers the queue, and all after it
    std::deque<CommandId> pending;
  };

  void free(CommandId id);
  std::shared_ptr<const Clock> clock_of(const Command& command) const;

  std::deque<Command> commands_;
  std::vector<Queue> queues_{Queue{.in_order = false}};  ///< the first stands for user events
  std::uint32_t freed_ = 0;
  mutable std::uint32_t searches_ = 0;
};

}  // namespace clbench::model
