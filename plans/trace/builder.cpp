#include "plans/trace/builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plans/trace/constants.hpp"
#include "support/error.hpp"

namespace clbench::trace {
namespace {

Word natural_length(const Call& call, const Parameter& parameter, const Arg& arg) {
  constexpr Word ample = 4096;
  if (parameter.form == Form::array) return arg.items().size();
  if (parameter.form == Form::argument && arg.object) return sizeof(void*);
  if (parameter.form != Form::answer || arg.is_null()) return arg.data().size();
  const Prototype& prototype = call.prototype();
  const std::size_t name = prototype.find("param_name").value_or(0);
  const auto answer = answer_type(prototype.parameters[name].type.name, call.args[name].number);
  if (answer && parameter.direction == Direction::in)
    return arg.items().size() * answer->type.bytes;
  return answer && answer->has_fixed_size() ? answer->type.bytes : ample;
}

}  // namespace

Builder::Builder(Trace trace) : Builder(highest_numbers(trace)) { trace_ = std::move(trace); }

Builder::Builder(const std::array<std::uint32_t, kind_count>& used) {
  for (std::size_t kind = 0; kind < kind_count; ++kind)
    highest_.at(kind) = std::max(highest_.at(kind), used.at(kind));
}

Call Builder::make(Function function, const Args& args) {
  const Prototype& prototype = prototype_of(function);
  Call call{.function = function,
            .args = std::vector<Arg>(prototype.parameters.size()),
            .number = trace_.calls.empty() ? 1 : trace_.calls.back().number + 1};
  std::array<bool, max_parameters> given{};
  if (prototype.error_code) call.args[*prototype.error_code] = 1;
  for (const auto& [name, arg] : args) {
    const auto position = prototype.find(name);
    if (!position) throw InputError(fmt::format("{} has no parameter {}", prototype.name, name));
    call.args[*position] = arg;
    given.at(*position) = true;
  }
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    const Parameter& parameter = prototype.parameters[i];
    if (parameter.length && !given.at(*parameter.length) && call.args[*parameter.length].is_null())
      call.args[*parameter.length] = natural_length(call, parameter, call.args[i]);
  }
  name_outputs(call);
  require_well_formed(call);
  return call;
}

void Builder::name_outputs(Call& call) {
  const Prototype& prototype = call.prototype();
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    const Parameter& parameter = prototype.parameters[i];
    Arg& arg = call.args[i];
    if (!parameter.creates || arg.is_null() || arg.object || !arg.items().empty()) continue;
    std::vector<Arg> names(parameter.form == Form::array ? call.length_of(i) : 0);
    for (Arg& name : names) name = fresh(parameter.type.kind);
    arg = parameter.form == Form::array ? Arg::list(names) : Arg(fresh(parameter.type.kind));
  }
  if (prototype.result.creates) call.result = fresh(prototype.result.type.kind);
}

Object Builder::add(Function function, const Args& args) {
  const Call& call = trace_.calls.emplace_back(make(function, args));
  Object made = call.result.object ? call.result.object : call.event();
  for_each_made(call, [&](Object object) {
    if (!made && object.kind != Kind::host) made = object;
  });
  return made;
}

Object Builder::fresh(Kind kind) { return {kind, ++highest_.at(static_cast<std::size_t>(kind))}; }

Arg Builder::host(std::span<const std::uint8_t> bytes) {
  return Arg(fresh(Kind::host)).with({}, Data(bytes));
}

Object Builder::context() {
  return add(Function::clCreateContext, {{"devices", Arg::list({device})}});
}

Object Builder::queue(Object context, Word properties) {
  return add(Function::clCreateCommandQueue,
             {{"context", context}, {"device", device}, {"properties", properties}});
}

Object Builder::buffer(Object context, Word size, Word flags) {
  return add(Function::clCreateBuffer, {{"context", context}, {"flags", flags}, {"size", size}});
}

Object Builder::kernel(Object context, std::string_view source, std::string_view name) {
  const Object program = add(Function::clCreateProgramWithSource,
                             {{"context", context}, {"strings", Arg::list({Arg::text(source)})}});
  add(Function::clBuildProgram, {{"program", program}});
  return add(Function::clCreateKernel, {{"program", program}, {"kernel_name", Arg::text(name)}});
}

void Builder::query(Function function, Object object, Word name) {
  add(function, {{prototype_of(function).parameters.at(0).name, object},
                 {"param_name", name},
                 {"param_value", wanted()},
                 {"param_value_size_ret", wanted()}});
}

}  // namespace clbench::trace
