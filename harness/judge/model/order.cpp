#include "harness/judge/model/order.hpp"

#include <algorithm>

namespace clbench::model {

QueueId Order::add_queue(bool in_order) {
  queues_.push_back({.in_order = in_order});
  return static_cast<QueueId>(queues_.size() - 1);
}

CommandId Order::add_user_event() {
  const auto id = static_cast<CommandId>(commands_.size());
  commands_.push_back({.blockers = 1, .chain = id});
  return id;
}

bool Order::would_be_held(QueueId id, const std::vector<CommandId>& waits, Kind kind) const {
  const Queue& queue = queues_[id];
  return (kind.waits_for_all && queue.held > 0) || (queue.barrier && is_held(*queue.barrier)) ||
         std::any_of(waits.begin(), waits.end(), [&](CommandId wait) { return is_held(wait); });
}

CommandId Order::add_command(QueueId queue_id, std::vector<CommandId> waits, Kind kind) {
  const auto id = static_cast<CommandId>(commands_.size());
  Queue& queue = queues_[queue_id];
  if (queue.barrier) waits.push_back(*queue.barrier);
  if (kind.waits_for_all) {
    waits.insert(waits.end(), queue.uncovered.begin(), queue.uncovered.end());
    queue.uncovered.clear();
  }
  std::erase_if(waits, [&](CommandId wait) { return is_done(wait); });
  Command command{.queue = queue_id,
                  .position = ++queue.length,
                  .chain = id,
                  .covers_queue = queue.in_order || kind.waits_for_all};
  for (const CommandId wait : waits) {
    commands_[wait].has_waiters = true;
    if (!is_held(wait)) continue;
    commands_[wait].waiters.push_back(id);
    ++command.blockers;
  }
  command.waits = std::move(waits);
  commands_.push_back(std::move(command));
  if (queue.in_order || kind.is_barrier) queue.barrier = id;
  if (!queue.in_order) queue.uncovered.push_back(id);
  queue.pending.push_back(id);
  if (is_held(id)) {
    ++queue.held;
  } else {
    free(id);
  }
  return id;
}

std::shared_ptr<const Order::Clock> Order::clock_of(const Command& command) const {
  const bool in_order = queues_[command.queue].in_order;
  if (command.waits.size() == 1) {
    const Command& only = commands_[command.waits[0]];
    if (!only.covers_queue || (in_order && only.queue == command.queue)) return only.clock;
  }
  Clock clock;
  for (const CommandId wait : command.waits) {
    const Command& earlier = commands_[wait];
    if (earlier.done) continue;
    if (earlier.clock) clock.insert(clock.end(), earlier.clock->begin(), earlier.clock->end());
    if (earlier.covers_queue) clock.emplace_back(earlier.queue, earlier.position);
  }
  std::sort(clock.begin(), clock.end());
  Clock latest;
  for (const auto& entry : clock) {
    if (entry.second <= queues_[entry.first].done_length) continue;
    if (!latest.empty() && latest.back().first == entry.first) latest.pop_back();
    latest.push_back(entry);
  }
  return latest.empty() ? nullptr : std::make_shared<const Clock>(std::move(latest));
}

void Order::free(CommandId id) {
  Command& command = commands_[id];
  command.rank = ++freed_;
  command.clock = clock_of(command);
  for (const CommandId wait : command.waits) {
    if (!std::exchange(commands_[wait].ends_chain, false)) continue;
    command.chain = commands_[wait].chain;
    break;
  }
}

std::vector<CommandId> Order::set(CommandId user_event) {
  commands_[user_event].blockers = 0;
  commands_[user_event].done = true;
  std::vector<CommandId> freed{user_event};
  for (std::size_t next = 0; next < freed.size(); ++next) {
    for (const CommandId waiter : std::exchange(commands_[freed[next]].waiters, {})) {
      if (--commands_[waiter].blockers > 0) continue;
      --queues_[commands_[waiter].queue].held;
      free(waiter);
      freed.push_back(waiter);
    }
  }
  freed.erase(freed.begin());
  return freed;
}

void Order::complete(CommandId id, std::vector<CommandId>& newly) {
  if (is_done(id)) return;
  commands_[id].done = true;
  newly.push_back(id);
  for (std::size_t next = newly.size() - 1; next < newly.size(); ++next) {
    Command& command = commands_[newly[next]];
    Queue& queue = queues_[command.queue];
    if (command.covers_queue) queue.done_length = std::max(queue.done_length, command.position);
    while (!queue.pending.empty() && is_done(queue.pending.front())) queue.pending.pop_front();
    command.clock.reset();
    for (const CommandId wait : std::exchange(command.waits, {})) {
      if (!std::exchange(commands_[wait].done, true)) newly.push_back(wait);
    }
  }
}

std::optional<CommandId> Order::held_in(QueueId queue, std::uint32_t length) const {
  if (queues_[queue].held == 0) return std::nullopt;
  for (const CommandId id : queues_[queue].pending) {
    if (position(id) <= length && is_held(id)) return id;
  }
  return std::nullopt;
}

bool Order::finish(QueueId id, std::uint32_t length, std::vector<CommandId>& newly) {
  if (held_in(id, length)) return false;
  Queue& queue = queues_[id];
  while (!queue.pending.empty() && position(queue.pending.front()) <= length) {
    const CommandId first = queue.pending.front();
    queue.pending.pop_front();
    complete(first, newly);
  }
  queue.done_length = std::max(queue.done_length, length);
  return true;
}

CommandId Order::holder(CommandId id) const {
  while (commands_[id].queue != 0) {
    const auto& waits = commands_[id].waits;
    id = *std::find_if(waits.begin(), waits.end(), [&](CommandId wait) { return is_held(wait); });
  }
  return id;
}

bool Order::share_in_order_queue(CommandId a, CommandId b) const {
  return commands_[a].queue == commands_[b].queue && queues_[commands_[a].queue].in_order;
}

Order::Known Order::before(CommandId earlier_id, CommandId later_id) const {
  constexpr std::size_t longest_search = 1024;
  const Command &earlier = commands_[earlier_id], &later = commands_[later_id];
  if (earlier.done) return Known::yes;
  if (!earlier.has_waiters || earlier.rank > later.rank) return Known::no;
  if (share_in_order_queue(earlier_id, later_id) || earlier.chain == later.chain) return Known::yes;
  if (later.clock) {
    const auto entry = std::lower_bound(later.clock->begin(), later.clock->end(),
                                        std::pair(earlier.queue, earlier.position));
    if (entry != later.clock->end() && entry->first == earlier.queue) return Known::yes;
  }
  if (earlier.covers_queue) return Known::no;
  ++searches_;
  std::vector<const Command*> found{&later};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const CommandId wait : found[next]->waits) {
      const Command& command = commands_[wait];
      if (command.rank < earlier.rank || command.search == searches_) continue;
      if (command.chain == earlier.chain) return Known::yes;
      if (found.size() == longest_search) return Known::unknown;
      command.search = searches_;
      found.push_back(&command);
    }
  }
  return Known::no;
}

}  // namespace clbench::model
