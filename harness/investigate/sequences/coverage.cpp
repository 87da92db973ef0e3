#include "plans/trace/opencl.hpp"

#include "harness/investigate/sequences/coverage.hpp"

#include <fmt/format.h>

#include "harness/judge/model/state.hpp"
#include "plans/trace/constants.hpp"

namespace clbench::sequences {
namespace {

constexpr std::array<std::string_view, 4> flag_types{
    "cl_mem_flags", "cl_map_flags", "cl_mem_migration_flags", "cl_command_queue_properties"};

void count_in(Coverage::Share& share, bool is_reached, std::string name) {
  ++share.total;
  if (!is_reached) share.missed.push_back(std::move(name));
}

}  // namespace

void Coverage::add(const trace::Trace& trace) {
  for (const trace::Call& call : trace.calls) {
    functions_.insert(call.function);
    for (std::size_t i = 0; i < call.args.size(); ++i) {
      const std::string_view type = call.prototype().parameters[i].type.name;
      if (type.ends_with("_flags"))
        flags_[type == "cl_svm_mem_flags" ? flag_types[0] : type] |= call.args[i].number;
    }
    if (call.result.object.kind == trace::Kind::queue)
      flags_[flag_types[3]] |= model::queue_properties(call);
    if (const auto image = call.result.object ? trace::image_made_by(call) : std::nullopt)
      formats_.insert({image->type, image->order, image->channel_type});
  }
}

std::vector<Coverage::Share> Coverage::shares(const trace::DeviceInfo& device) const {
  Share calls{"calls"}, flags{"flags"}, formats{"formats"};
  for (const trace::Prototype& prototype : trace::prototypes()) {
    if (prototype.action != trace::Action::host)
      count_in(calls, functions_.contains(prototype.function), std::string(prototype.name));
  }
  for (const std::string_view type : flag_types) {
    for (const trace::Constant& flag : trace::constants_of(type))
      count_in(flags, flags_.contains(type) && (flags_.at(type) & flag.value) != 0,
               std::string(flag.name));
  }
  std::set<std::array<trace::Word, 3>> listed;
  if (device.image_formats) {
    for (const auto& [access, type, order, channel_type] : *device.image_formats)
      listed.insert({type, order, channel_type});
  }
  const auto text = [](std::string_view type, trace::Word value) {
    return trace::constant_text(trace::type_named(type), value);
  };
  for (const auto& format : listed)
    count_in(formats, formats_.contains(format),
             fmt::format("{} {} {}", text("cl_mem_object_type", format[0]),
                         text("cl_channel_order", format[1]), text("cl_channel_type", format[2])));
  return {calls, flags, formats};
}

}  // namespace clbench::sequences
