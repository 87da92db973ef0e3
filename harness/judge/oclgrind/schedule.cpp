#include "harness/judge/oclgrind/schedule.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include "plans/plan.hpp"

namespace clbench::simulator {
namespace {

using oclgrind::Size3;

std::uint64_t linear_index(Size3 place, Size3 counts) {
  return place.x + counts.x * (place.y + counts.y * place.z);
}

}  // namespace

Schedule::Schedule(oclgrind::KernelInvocation& invocation, const SimulationRequest& request,
                   KernelFacts& facts)
    : invocation_(invocation),
      request_(request),
      needs_all_groups_(facts.has_global_atomics),
      listed_(request.groups.begin(), request.groups.end()) {
  std::array<std::size_t, 3> required{};
  invocation.getKernel()->getRequiredWorkGroupSize(required.data());
  const bool is_open = request.group_size_is_open && required[0] == 0;
  facts.depends_on_group &= is_open;
  if (request.group_size_is_open)
    set_group_size(is_open ? group_size_up_to(64) : Size3(required[0], required[1], required[2]));
  if (request.splits_groups) set_group_size({1, 1, 1});
  const bool can_split = !facts.needs_groups && request.groups.empty() && !request.splits_groups;
  first_limit_ = can_split ? std::min(request.limit, request.budget / 4) : request.limit;
  const Variation& variation = request.variation;
  if (variation.kind == Variation::Kind::group_size)
    regroup(group_size_up_to(std::array<std::size_t, 3>{1, 1024, 8}.at(variation.seed % 3)));
  if (request.groups.empty()) start_sample();
  if (variation.kind == Variation::Kind::order) {
    std::ranges::sort(listed_, {}, [&](std::uint64_t group) {
      return variation.seed == 0 ? ~group : random_bits(variation.seed, group);
    });
  }
  invocation_.m_workGroups.clear();
  queue_next_group(0);
}

void Schedule::set_group_size(Size3 size) {
  invocation_.m_localSize = size;
  for (unsigned axis = 0; axis < 3; ++axis)
    invocation_.m_numGroups[axis] =
        (invocation_.getGlobalSize()[axis] + size[axis] - 1) / size[axis];
}

Size3 Schedule::group_size_up_to(std::size_t items) const {
  Size3 size;
  for (unsigned axis = 0; axis < 3; ++axis) {
    size[axis] = items;
    while (invocation_.getGlobalSize()[axis] % size[axis] != 0) --size[axis];
    items /= size[axis];
  }
  return size;
}

/// Lists the groups of another size that cover the work-items of those that were listed.
void Schedule::regroup(Size3 size) {
  const Size3 old_size = invocation_.getLocalSize();
  const Size3 old_counts = invocation_.getNumGroups();
  set_group_size(size);
  std::set<std::uint64_t> covering;
  for (const std::uint64_t index : listed_) {
    const Size3 group(index, old_counts);
    for (std::size_t item = 0; item < old_size.x * old_size.y * old_size.z; ++item) {
      Size3 place(item, old_size);
      for (unsigned axis = 0; axis < 3; ++axis)
        place[axis] = (place[axis] + group[axis] * old_size[axis]) / size[axis];
      covering.insert(linear_index(place, invocation_.getNumGroups()));
    }
  }
  listed_.assign(covering.begin(), covering.end());
}

/// A sample starts with the middle group and its neighbours, whose writes show where any other
/// group's are, and with the groups at both ends, where bounds go wrong. The rest is spread evenly.
void Schedule::start_sample() {
  if (needs_all_groups_) return;  // One group may wait for those before it.
  const Size3 counts = invocation_.getNumGroups();
  const Size3 middle((counts.x - 1) / 2, (counts.y - 1) / 2, (counts.z - 1) / 2);
  listed_ = {linear_index(middle, counts)};
  for (unsigned axis = 0; axis < 3; ++axis) {
    Size3 neighbour = middle;
    if (++neighbour[axis] < counts[axis]) listed_.push_back(linear_index(neighbour, counts));
  }
  listed_.insert(listed_.end(), {0, total() - 1});
  stride_ = total() * 618 / 1000 + 1;
  while (std::gcd(stride_, total()) != 1) ++stride_;
}

std::uint64_t Schedule::total() const {
  const Size3 counts = invocation_.getNumGroups();
  return std::uint64_t{counts.x} * counts.y * counts.z;
}

std::array<std::uint64_t, 3> Schedule::group_counts() const {
  const Size3 counts = invocation_.getNumGroups();
  return {counts.x, counts.y, counts.z};
}

bool Schedule::wants_more(std::uint64_t instructions) const {
  if (!request_.groups.empty()) return !listed_.empty();
  if (started_.size() == total()) return false;
  if (started_.empty() || instructions < request_.budget) return true;
  const double each = static_cast<double>(instructions) / static_cast<double>(started_.size());
  const double room = static_cast<double>(request_.limit) / 2;
  // What groups add up atomically can be checked only if all of them run.
  if (needs_all_groups_) return each * static_cast<double>(total()) < room;
  return !listed_.empty() && static_cast<double>(instructions) + each < room / 2;
}

void Schedule::queue_next_group(std::uint64_t instructions) {
  while (wants_more(instructions)) {
    if (listed_.empty()) {
      current_ = std::exchange(next_, (next_ + stride_) % total());
    } else {
      current_ = listed_.front();
      listed_.pop_front();
    }
    if (!started_.insert(current_).second) continue;
    invocation_.m_workGroups.emplace_back(current_, invocation_.getNumGroups());
    chosen_ = nullptr;
    return;
  }
}

void Schedule::after_instruction(const WorkItem& item, bool touched_shared_memory) {
  const Variation& variation = request_.variation;
  if (variation.kind != Variation::Kind::order) return;
  const bool interleaves = variation.seed != 0;
  if (&item == chosen_ && item.getState() == WorkItem::READY &&
      !(interleaves && touched_shared_memory))
    return;
  const oclgrind::WorkGroup& group = *item.getWorkGroup();
  const std::vector<WorkItem*>& items = group.m_workItems;
  chosen_ = nullptr;
  if (group.m_running.empty()) return;
  std::size_t at = interleaves ? random_bits(variation.seed, draws_++) % items.size() : 0;
  if (!interleaves) chosen_ = *group.m_running.rbegin();
  for (; chosen_ == nullptr; at = (at + 1) % items.size()) {
    if (items[at]->getState() == WorkItem::READY) chosen_ = items[at];
  }
  Size3 place = chosen_->getGlobalID();
  for (unsigned axis = 0; axis < 3; ++axis) place[axis] -= invocation_.getGlobalOffset()[axis];
  invocation_.switchWorkItem(place);
}

}  // namespace clbench::simulator
