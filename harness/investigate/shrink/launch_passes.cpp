#include "harness/investigate/shrink/passes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include "plans/build_options.hpp"
#include "support/text.hpp"

namespace clbench::shrink {
namespace {

Launch& launch_in(Plan& plan) { return std::get<Launch>(plan.steps.at(0)); }

const Function* kernel_function(const Plan& plan, const Syntax& syntax) {
  const auto found = std::ranges::find(syntax.functions, kernel_in(plan),
                                       [&](const Function& one) { return syntax[one.name]; });
  const bool matches =
      found != syntax.functions.end() &&
      found->parameters.size() == std::get<Launch>(plan.steps.at(0)).arguments.size();
  return matches ? &*found : nullptr;
}

std::optional<Scalar> scalar_in(const Code& parameter) {
  for (const std::string& word : parameter) {
    if (const auto type = scalar_with_c_name(
            std::string_view(word).substr(0, word.find_last_not_of("0123456789") + 1)))
      return type;
  }
  return std::nullopt;
}

/// Returns the numbers 1, 2, 3 and so on, which are easier to read than recorded data.
Bytes counting(Scalar type, std::size_t bytes) {
  constexpr std::size_t period = 100;
  Bytes memory(bytes);
  Layout::of(type).for_each(0, bytes, [&](std::size_t at, Scalar) {
    std::ranges::copy(bytes_as(type, static_cast<double>(at / size_of(type) % period + 1)),
                      &memory[at]);
  });
  return memory;
}

void set_memory(Buffer& buffer, const Bytes& memory) {
  buffer.bytes = memory.size();
  buffer.contents = snapshot_of(memory);
}

void add_buffer_changes(const Plan& plan, std::size_t index, std::optional<Scalar> type,
                        Changes& changes) {
  const Buffer& buffer = plan.buffers[index];
  const Bytes memory = initial_bytes(buffer);
  const auto offer = [&](Bytes other) {
    changes.push_back({{}, [index, other = std::move(other)](Plan& changed) {
                         set_memory(changed.buffers[index], other);
                       }});
  };
  if (buffer.svm_address)
    changes.push_back({{}, [index](Plan& changed) { changed.buffers[index].svm_address.reset(); }});
  const std::size_t width = type ? size_of(*type) : 4;
  for (const std::size_t divisor : {64, 8, 2}) {
    if (const std::size_t bytes = memory.size() / divisor / width * width;
        bytes > 0 && !buffer.image)
      offer({memory.data(), memory.data() + bytes});
  }
  if (memory == Bytes(memory.size())) return;
  offer(Bytes(memory.size()));
  if (type && memory != counting(*type, memory.size())) offer(counting(*type, memory.size()));
}

/// An argument that shares its memory gets a copy of its own.
void give_own_buffer(Plan& plan, std::size_t index) {
  Argument& argument = launch_in(plan).arguments[index];
  Buffer copy = plan.buffer(buffer_of(argument).value());
  const Bytes memory = initial_bytes(copy);
  if (const auto* part = std::get_if<BufferPart>(&argument))
    set_memory(copy, {memory.data() + part->offset, memory.data() + part->offset + part->bytes});
  copy.svm_address.reset();
  argument = plan.add(std::move(copy));
  remove_idle_buffers(plan);
}

void add_axis_changes(const Launch& launch, std::size_t axis, Changes& changes) {
  const std::size_t global = launch.global[axis];
  const std::size_t local = launch.local.empty() ? 1 : launch.local[axis];
  std::set<std::pair<std::size_t, std::size_t>> sizes{
      {local, local}, {2 * local, local}, {global / local / 2 * local, local}};
  for (const std::size_t smaller : {std::size_t{1}, std::size_t{2}, std::size_t{4}, local / 2}) {
    if (smaller < local) sizes.insert({{smaller, smaller}, {global / local * smaller, smaller}});
  }
  for (const auto& size : sizes) {
    if (size.first == 0 || size.first >= global) continue;
    changes.push_back({{}, [=](Plan& plan) {
                         launch_in(plan).global[axis] = size.first;
                         if (!launch_in(plan).local.empty())
                           launch_in(plan).local[axis] = size.second;
                       }});
  }
}

}  // namespace

std::string kernel_in(const Plan& plan) {
  return plan.steps.empty() ? "" : std::get<Launch>(plan.steps[0]).kernel;
}

void remove_idle_buffers(Plan& plan) {
  const bool has_pointers = std::ranges::any_of(
      plan.buffers, [](const Buffer& one) { return one.svm_address.value_or(0) != 0; });
  if (has_pointers && !plan.steps.empty()) return;
  const std::vector<Buffer> buffers = std::exchange(plan.buffers, {});
  std::map<BufferId, BufferId> kept;
  for (Step& step : plan.steps) {
    for (Argument& argument : std::get<Launch>(step).arguments) {
      auto* part = std::get_if<BufferPart>(&argument);
      BufferId* id = part != nullptr ? &part->buffer : std::get_if<BufferId>(&argument);
      if (id == nullptr) continue;
      if (!kept.contains(*id)) kept[*id] = plan.add(buffers.at(static_cast<std::size_t>(*id)));
      *id = kept[*id];
    }
  }
}

Changes shrink_work(const Plan& plan, const Syntax& /*syntax*/) {
  Changes changes;
  const std::vector<BuildOption> options = split_options(plan.programs.at(0).options);
  for (std::ptrdiff_t i = 0; i < std::ssize(options); ++i) {
    std::vector<BuildOption> others = options;
    others.erase(others.begin() + i);
    changes.push_back({{}, [fewer = joined_options(others)](Plan& changed) {
                         changed.programs[0].options = fewer;
                       }});
  }
  if (plan.steps.empty()) return changes;
  const auto& launch = std::get<Launch>(plan.steps[0]);
  if (!launch.offset.empty())
    changes.push_back({{}, [](Plan& changed) { launch_in(changed).offset.clear(); }});
  for (std::size_t axis = 0; axis < launch.global.size(); ++axis)
    add_axis_changes(launch, axis, changes);
  if (launch.global.size() > 1 && launch.global.back() == 1) {
    changes.push_back({{}, [](Plan& changed) {
                         for (auto* sizes : {&launch_in(changed).global, &launch_in(changed).local,
                                             &launch_in(changed).offset})
                           sizes->resize(std::max<std::size_t>(sizes->size(), 1) - 1);
                       }});
  }
  return changes;
}

Changes shrink_data(const Plan& plan, const Syntax& syntax) {
  Changes changes;
  if (plan.steps.empty()) return changes;
  const Function* kernel = kernel_function(plan, syntax);
  const auto& arguments = std::get<Launch>(plan.steps[0]).arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto type =
        kernel == nullptr ? std::nullopt : scalar_in(part_of(syntax.code, kernel->parameters[i]));
    const auto id = buffer_of(arguments[i]);
    if (id && (std::holds_alternative<BufferPart>(arguments[i]) ||
               std::ranges::count(arguments, id, buffer_of) > 1)) {
      changes.push_back({{}, [i](Plan& changed) { give_own_buffer(changed, i); }});
    } else if (id) {
      add_buffer_changes(plan, static_cast<std::size_t>(*id), type, changes);
    }
    const auto* value = std::get_if<Value>(&arguments[i]);
    if (value == nullptr || value->bytes == Bytes(value->bytes.size())) continue;
    for (const Bytes& simpler :
         {Bytes(value->bytes.size()), counting(type.value_or(Scalar::u8), value->bytes.size())}) {
      if (simpler != value->bytes)
        changes.push_back({{}, [i, simpler](Plan& changed) {
                             launch_in(changed).arguments[i] = Value{simpler};
                           }});
    }
  }
  return changes;
}

Changes remove_parameters(const Plan& plan, const Syntax& syntax) {
  Changes changes;
  for (const Function& function : syntax.functions) {
    const bool is_kernel = !plan.steps.empty() && &function == kernel_function(plan, syntax);
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      Change change{{without_item(function.parameters, i)}};
      const Code parameter = part_of(syntax.code, function.parameters[i]);
      Code stand_in{"0"};
      if (is_kernel) {
        const auto* value = std::get_if<Value>(&std::get<Launch>(plan.steps[0]).arguments[i]);
        const auto type = scalar_in(parameter);
        if (value != nullptr && type && size_of(*type) == value->bytes.size())
          stand_in = code_of("(" + number_text(*type, value->bytes.data()) + ")");
        change.to_launch = [i](Plan& changed) {
          launch_in(changed).arguments.erase(launch_in(changed).arguments.begin() +
                                             static_cast<std::ptrdiff_t>(i));
          remove_idle_buffers(changed);
        };
      }
      for (const std::size_t call : syntax.uses_of(function.name, syntax.whole())) {
        const std::vector<Range> given =
            syntax[call + 1] == "(" ? syntax.listed_in({call + 2, syntax.partner(call + 1)})
                                    : std::vector<Range>();
        if (i < given.size()) change.edits.push_back(without_item(given, i));
      }
      const std::vector<std::size_t> uses =
          syntax.uses_of(function.parameters[i].end - 1, function.body.all);
      for (const std::size_t use : uses) change.edits.push_back({{use, use + 1}, stand_in});
      if (uses.empty() || std::ranges::count(parameter, "*") == 0)
        changes.push_back(std::move(change));
    }
  }
  return changes;
}

}  // namespace clbench::shrink
