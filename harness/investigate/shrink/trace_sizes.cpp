#include "harness/investigate/shrink/trace_sizes.hpp"

#include "plans/trace/region.hpp"

#include <set>

namespace clbench::shrink {
namespace {

using SizeMap = std::function<trace::Word(trace::Word)>;

/// These count the bytes of a type or a text, and cannot change by themselves.
bool is_fixed_size(const trace::Call& call, const trace::Parameter& parameter) {
  constexpr auto fixed = std::to_array<std::string_view>(
      {"arg_size", "pattern_size", "lengths", "length", "spec_size"});
  return call.prototype().action == trace::Action::query || parameter.name == "param_value_size" ||
         parameter.direction == trace::Direction::out ||
         std::ranges::count(fixed, parameter.name) != 0;
}

trace::Arg with_sizes(const trace::Arg& arg, const trace::Type& type, bool is_list,
                      const SizeMap& lower) {
  if (arg.is_null()) return arg;
  if (!is_list && type.is != trace::Type::Class::structure)
    return type.name == "size_t" ? lower(arg.number) : arg;
  if (!arg.has_contents()) return arg;
  std::vector<trace::Arg> items;
  for (std::size_t i = 0; i < arg.items().size(); ++i)
    items.push_back(
        with_sizes(arg.item(i), is_list ? type : trace::fields_of(type)[i].type, false, lower));
  return arg.with(std::move(items));
}

/// Cuts the data that a call passes to the size that it now has.
void fit_data(trace::Call& call, const trace::Image* image) {
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    trace::Arg& arg = call.args[i];
    const trace::Form form = call.prototype().parameters[i].form;
    if (arg.data().empty() || (form != trace::Form::memory && form != trace::Form::bytes)) continue;
    const trace::Word size = form == trace::Form::bytes
                                 ? call.length_of(i)
                                 : trace::host_region(call, i, image).packed_size();
    if (size >= arg.data().size()) continue;
    Bytes bytes = arg.data().bytes();
    bytes.resize(size);
    arg = arg.with({arg.items().begin(), arg.items().end()}, trace::Data(bytes));
  }
}

trace::Trace with_sizes(trace::Trace changed, const SizeMap& lower) {
  std::map<trace::Object, trace::Image> images;
  for (trace::Call& call : changed.calls) {
    for (std::size_t i = 0; i < call.args.size(); ++i) {
      const trace::Parameter& parameter = call.prototype().parameters[i];
      const bool is_list = parameter.form == trace::Form::array;
      if ((is_list || parameter.form == trace::Form::scalar) && !is_fixed_size(call, parameter))
        call.args[i] = with_sizes(call.args[i], parameter.type, is_list, lower);
    }
    if (const auto image = trace::image_made_by(call)) images[call.result.object] = *image;
    const auto image = images.find(call["image"].object);
    fit_data(call, image == images.end() ? nullptr : &image->second);
  }
  return changed;
}

}  // namespace

Offer<trace::Trace> lower_sizes(const trace::Trace& whole) {
  std::set<trace::Word, std::greater<>> sizes;
  with_sizes(whole, [&](trace::Word size) { return *sizes.insert(size).first; });
  std::vector<SizeMap> maps;
  for (const trace::Word divisor : {256, 16, 2}) {
    if (!sizes.empty() && *sizes.begin() > divisor)
      maps.emplace_back(
          [divisor](trace::Word size) { return std::max<trace::Word>(size / divisor, 1); });
  }
  for (const trace::Word from : sizes) {
    for (const trace::Word to : std::set<trace::Word>{0, 1, 4, 16, from / 2}) {
      if (to < from)
        maps.emplace_back([from, to](trace::Word size) { return size == from ? to : size; });
    }
  }
  return {maps.size(),
          [whole, maps](std::size_t first, std::size_t) { return with_sizes(whole, maps[first]); }};
}

}  // namespace clbench::shrink
