#include "harness/investigate/sequences/generator.hpp"

#include <algorithm>

#include "harness/investigate/sequences/refusals.hpp"

namespace clbench::sequences {

namespace {

/// A driver may run an out-of-order queue in order, so a held command there may hold any later one.
bool may_stall(const model::State& state) {
  return std::ranges::any_of(state.queues, [&](const auto& entry) {
    const model::Queue& queue = entry.second;
    return (queue.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 &&
           state.order.held_in(queue.id, state.order.length(queue.id));
  });
}

}  // namespace

Generator::Generator(const trace::DeviceInfo& target, Chooser& chooser)
    : device(target), choose(chooser) {
  model_.describe(Builder::device, target);
}

void Generator::begin_step(Step& step) {
  choose.begin_step(step);
  // The names that an abandoned step took are free again.
  builder_ = Builder(highest_numbers_);
  step_id_ = step.id;
  made_in_step_ = data_in_step_ = 0;
  calls_before_step_ = trace_.calls.size();
  thread = choose.flag("another thread", 8) ? 1 + step.id % 2 : 0;
}

void Generator::about(Function function) {
  const std::string name(prototype_of(function).name);
  choose.note(name);
  choose.set_subject(name);
}

bool Generator::is_valid(const Call& call) const {
  // The specification calls an object valid only while the program holds a reference to it.
  bool names_released_object = false;
  trace::for_each_used(call, [&](Object object) {
    const model::Life* life = state().life(object);
    names_released_object |= life != nullptr && life->references == 0;
  });
  if (names_released_object || (call.blocks() && may_stall(state()))) return false;
  const model::Expectation expected = model_.expect(call);
  // Where texts differ on a command that moves memory, they differ on its bytes too.
  const bool may_be_open = call.prototype().command_type == 0 || call["kernel"].object;
  return expected.findings.empty() && !expected.waits_for_host &&
         expected.result <= (may_be_open ? model::Result::open : model::Result::succeeds);
}

model::Expectation Generator::begin(Call& call) {
  call.number = trace_.calls.size() + 1;
  call.thread = thread;
  model::Expectation expected = model_.expect(call);
  model_.begin(call, expected);
  trace_.calls.push_back(call);
  trace::for_each_made(call, [&](Object object) {
    std::uint32_t& highest = highest_numbers_.at(static_cast<std::size_t>(object.kind));
    highest = std::max(highest, object.number);
  });
  return expected;
}

Object Generator::add(Call call) {
  require(is_valid(call));
  const model::Expectation expected = begin(call);
  model_.end(call, expected);
  Object made = call.result.object ? call.result.object : call.event();
  trace::for_each_made(call, [&](Object object) {
    if (object.kind == Kind::host) return;
    if (!made) made = object;
    objects_[object.kind].push_back(object);
    origins_[object] = Word{step_id_} << 16 | ++made_in_step_;
  });
  return made;
}

Object Generator::add_or_spoil(Call call) {
  std::optional<Call> refused = may_provoke() ? refused_form(*this, model_, call) : std::nullopt;
  if (!refused) return add(std::move(call));
  const model::Expectation expected = begin(*refused);
  model_.end(*refused, expected);
  throw StepAbandoned();
}

void Generator::add_blocked(Call call, const std::function<void()>& meanwhile) {
  require(may_provoke() && waits_for_host(call));
  const std::uint32_t own_thread = std::exchange(thread, 3);
  const model::Expectation expected = begin(call);
  thread = own_thread;
  meanwhile();
  trace_.calls[call.number - 1].returns_after = trace_.calls.size();
  model_.end(call, expected);
}

void Generator::describe(Object kernel, const trace::KernelInfo& info) {
  model_.describe(kernel, trace_.kernels[kernel] = info);
}

std::vector<Object> Generator::live(Kind kind, const Filter& filter) const {
  std::vector<Object> found;
  if (const auto all = objects_.find(kind); all != objects_.end()) found = all->second;
  std::erase_if(found, [&](Object object) {
    const model::Life* life = state().life(object);
    const bool is_gone = life != nullptr && life->references == 0;
    return is_gone || (life != nullptr && life->context && life->context != context) ||
           (filter && !filter(object));
  });
  return found;
}

Object Generator::some(std::string_view name, Kind kind, const Filter& filter,
                       Object (*create)(Generator&)) {
  const std::vector<Object> objects = live(kind, filter);
  if (!objects.empty() || create == nullptr) return one_of(name, objects);
  const Chooser::Plainly plainly(choose);
  return create(*this);
}

Object Generator::one_of(std::string_view name, const std::vector<Object>& objects) {
  std::vector<Word> keys;
  keys.reserve(objects.size());
  for (const Object object : objects)
    keys.push_back(origins_.contains(object) ? origins_.at(object) : object.key());
  return objects[choose.keyed(name, keys)];
}

Bytes Generator::pixel_safe_bytes(Word size) {
  // These make no NaN, no infinity, no denormal number, and set no unused bit of a packed pixel.
  constexpr Word least = 0x04, most = 0x3f;
  Word random = noise(std::to_string(++data_in_step_)) | 1;
  Bytes bytes(size);
  for (std::uint8_t& byte : bytes) {
    random ^= random << 13;
    random ^= random >> 7;
    random ^= random << 17;
    byte = static_cast<std::uint8_t>(least + (random >> 32) % (most - least + 1));
  }
  return bytes;
}

Arg Generator::host(Word size, Word alignment) {
  const Arg memory = builder_.host(pixel_safe_bytes(size));
  const Word offset = alignment * choose.number("host address", 0, 128 / alignment - 1,
                                                " with unaligned host memory");
  // The model looks for hazards by address, so each block gets a range of its own.
  return offset == 0 ? memory
                     : memory.with({(Word{memory.object.number} << 32) + offset}, memory.data());
}

}  // namespace clbench::sequences
