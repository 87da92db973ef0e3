#include "plans/trace/opencl.hpp"

#include "harness/investigate/shrink/trace_passes.hpp"

#include "harness/investigate/shrink/trace_sizes.hpp"
#include "plans/trace/text.hpp"

#include <numeric>
#include <set>

namespace clbench::shrink {
namespace {

using trace::Action;
using trace::Arg;
using trace::Call;
using trace::Kind;
using trace::Object;
using trace::Trace;

using TraceEdit = std::function<void(Trace&)>;
using TraceEdits = std::vector<TraceEdit>;

/// Sets a list, and the parameter that counts it. An empty list becomes a null pointer.
void set_list(Call& call, std::size_t position, std::vector<Arg> items) {
  if (const auto length = call.prototype().parameters[position].length)
    call.args[*length] = items.size();
  call.args[position] = items.empty() ? Arg() : Arg::list(std::move(items));
}

bool is_wait_list(const trace::Parameter& parameter) {
  return parameter.form == trace::Form::array && parameter.direction == trace::Direction::in &&
         (parameter.type.kind == Kind::event || parameter.type.kind == Kind::sync_point);
}

/// Takes the objects out of the call's wait lists. Returns whether the call can stay without them.
bool forget(Call& call, const std::set<Object>& gone) {
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    const trace::Parameter& parameter = call.prototype().parameters[i];
    if (!is_wait_list(parameter)) continue;
    std::vector<Arg> items(call.args[i].items().begin(), call.args[i].items().end());
    if (std::erase_if(items, [&](const Arg& item) { return gone.contains(item.object); }) == 0)
      continue;
    if (items.empty() && parameter.name == "event_list") return false;
    set_list(call, i, std::move(items));
  }
  bool needs_one = false;
  trace::for_each_used(call, [&](Object object) { needs_one |= gone.contains(object); });
  return !needs_one;
}

Trace without(const Trace& whole, std::span<const std::size_t> positions, std::set<Object> gone) {
  std::vector<bool> removed(whole.calls.size());
  for (const std::size_t position : positions) removed[position] = true;
  Trace rest{.sites = whole.sites, .devices = whole.devices, .kernels = whole.kernels};
  std::map<Object, int> lost_retains;
  for (std::size_t at = 0; at < whole.calls.size(); ++at) {
    Call call = whole.calls[at];
    const Action action = call.prototype().action;
    if (action == Action::retain && removed[at]) ++lost_retains[call.args[0].object];
    if (action == Action::release && lost_retains[call.args[0].object] > 0) {
      --lost_retains[call.args[0].object];
    } else if (removed[at] || !forget(call, gone)) {
      trace::for_each_made(call, [&](Object object) { gone.insert(object); });
    } else {
      rest.calls.push_back(std::move(call));
    }
  }
  std::erase_if(rest.kernels, [&](const auto& entry) { return gone.contains(entry.first); });
  return rest;
}

Offer<Trace> remove_calls(const Trace& whole) {
  // Later calls use earlier ones, so they are tried first.
  const std::size_t count = whole.calls.size();
  return {count,
          [whole, count](std::size_t first, std::size_t some) {
            std::vector<std::size_t> positions(some);
            std::iota(positions.begin(), positions.end(), count - first - some);
            return without_calls(whole, positions);
          },
          [whole, count](std::size_t index) {
            return trace::numbered_text(whole.calls[count - 1 - index]);
          }};
}

/// Most of a program's calls do not matter to its bug, and are of functions that do not.
Offer<Trace> remove_functions(const Trace& whole) {
  std::map<trace::Function, std::vector<std::size_t>> by_function;
  for (std::size_t at = 0; at < whole.calls.size(); ++at)
    by_function[whole.calls[at].function].push_back(at);
  std::vector<std::vector<std::size_t>> groups;
  for (auto& entry : by_function) {
    if (entry.second.size() > 2) groups.push_back(std::move(entry.second));
  }
  return {groups.size(), [whole, groups](std::size_t first, std::size_t) {
            return without_calls(whole, groups[first]);
          }};
}

TraceEdits merge_threads(const Trace& whole) {
  std::set<std::uint32_t> threads;
  for (const Call& call : whole.calls) threads.insert(call.thread);
  threads.erase(0);
  TraceEdits edits;
  for (const std::uint32_t thread : threads) {
    edits.emplace_back([thread](Trace& changed) {
      for (Call& call : changed.calls) {
        if (call.thread == thread) call.thread = 0;
        if (call.thread == 0) call.returns_after = 0;
      }
    });
  }
  return edits;
}

Arg with_object(const Arg& arg, Object from, Object to) {
  std::vector<Arg> items;
  for (const Arg& item : arg.items()) items.push_back(with_object(item, from, to));
  Arg changed = arg.has_contents() ? arg.with(std::move(items), arg.data()) : arg;
  if (changed.object == from) changed.object = to;
  return changed;
}

/// Has the users of a queue, a context or a memory object use an earlier one. A sub-buffer can so
/// give way to its buffer.
TraceEdits merge_objects(const Trace& whole) {
  constexpr std::size_t most_stand_ins = 3;
  TraceEdits edits;
  const bool keeps_memory = launches_kernel(whole);
  std::map<Kind, std::vector<Object>> earlier;
  for (std::size_t at = 0; at < whole.calls.size(); ++at) {
    const Object from = whole.calls[at].result.object;
    if (from.kind != Kind::queue && from.kind != Kind::context &&
        (from.kind != Kind::mem || keeps_memory))
      continue;
    for (const Object to : earlier[from.kind]) {
      edits.emplace_back([at, from, to](Trace& changed) {
        for (Call& call : changed.calls) {
          const Action action = call.prototype().action;
          if (action == Action::retain || action == Action::release) continue;
          for (Arg& arg : call.args) arg = with_object(arg, from, to);
        }
        changed = without_calls(changed, {&at, 1});
      });
    }
    if (earlier[from.kind].size() < most_stand_ins) earlier[from.kind].push_back(from);
  }
  return edits;
}

/// A command that blocks needs no call that waits for it. Neither change is smaller by itself.
TraceEdits block_in_place_of_waits(const Trace& whole) {
  TraceEdits edits;
  for (std::size_t at = 1; at < whole.calls.size(); ++at) {
    const auto blocking = whole.calls[at - 1].prototype().blocking;
    if (!blocking || whole.calls[at].prototype().action != Action::wait) continue;
    edits.emplace_back([at, blocking](Trace& changed) {
      changed.calls[at - 1].args[*blocking] = CL_TRUE;
      changed = without_calls(changed, {&at, 1});
    });
  }
  return edits;
}

/// Adds an edit for each thing that one argument can do without: an event, a callback, a wait, a
/// property or a flag.
void add_argument_edits(const Call& call, std::size_t at, std::size_t position, TraceEdits& edits) {
  const trace::Parameter& parameter = call.prototype().parameters[position];
  const Arg& arg = call.args[position];
  if (arg.is_null()) return;
  if (position == call.prototype().event || parameter.form == trace::Form::callback ||
      parameter.form == trace::Form::properties) {
    const Object made = !parameter.creates ? Object{}
                        : arg.object       ? arg.object
                                           : arg.item(0).object;
    edits.emplace_back([=](Trace& changed) {
      Call& edited = changed.calls[at];
      edited.args[position] = {};
      if (made.kind == Kind::callback) edited.at("user_data") = {};
      if (made) changed = without(changed, {}, {made});
    });
  }
  for (std::size_t i = 0; is_wait_list(parameter) && i < arg.items().size(); ++i) {
    std::vector<Arg> fewer(arg.items().begin(), arg.items().end());
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    edits.emplace_back([=](Trace& changed) { set_list(changed.calls[at], position, fewer); });
  }
  const std::string_view type = parameter.type.name;
  if (parameter.form != trace::Form::scalar ||
      !(type.ends_with("_flags") || type.ends_with("_properties")))
    return;
  for (trace::Word rest = arg.number; rest != 0; rest &= rest - 1) {
    const trace::Word bit = rest & -rest;
    const bool takes_pointer = type == "cl_mem_flags" &&
                               (bit & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0 &&
                               !call["host_ptr"].is_null();
    const Object host = takes_pointer ? call["host_ptr"].object : Object{};
    edits.emplace_back([=](Trace& changed) {
      changed.calls[at].args[position].number &= ~bit;
      if (takes_pointer) changed.calls[at].at("host_ptr") = {};
      if (host.kind == Kind::host) changed = without(changed, {}, {host});
    });
  }
}

TraceEdits simplify_arguments(const Trace& whole) {
  TraceEdits edits;
  for (std::size_t at = 0; at < whole.calls.size(); ++at) {
    for (std::size_t position = 0; position < whole.calls[at].args.size(); ++position)
      add_argument_edits(whole.calls[at], at, position, edits);
  }
  return edits;
}

/// Edits name calls by position, so they are tried one at a time.
Pass<Trace> pass_of_edits(const char* name, TraceEdits (*edits_for)(const Trace&)) {
  return {name, [edits_for](const Trace& whole) -> Offer<Trace> {
            const TraceEdits edits = edits_for(whole);
            return {edits.size(), [whole, edits](std::size_t first, std::size_t) {
                      Trace changed = whole;
                      edits[first](changed);
                      return changed;
                    }};
          }};
}

}  // namespace

Trace without_calls(const Trace& trace, std::span<const std::size_t> positions) {
  return without(trace, positions, {});
}

bool launches_kernel(const Trace& trace) {
  return std::ranges::any_of(trace.calls, [](const Call& call) {
    return call.prototype().command_type != 0 && call["kernel"].object;
  });
}

Passes<Trace> trace_passes() {
  const auto sizes = [](const Trace& whole) {
    return launches_kernel(whole) ? Offer<Trace>{} : lower_sizes(whole);
  };
  return {.coarse = {{"functions", remove_functions}, {"calls", remove_calls, true}},
          .fine = {pass_of_edits("threads", merge_threads),
                   pass_of_edits("queues and buffers", merge_objects),
                   pass_of_edits("waits", block_in_place_of_waits),
                   pass_of_edits("events and flags", simplify_arguments)},
          .last = {{"sizes", sizes}}};
}

}  // namespace clbench::shrink
