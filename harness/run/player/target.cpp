#include "plans/trace/opencl.hpp"

#include "harness/run/player/target.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <string>

#include "plans/trace/builder.hpp"

namespace clbench::player {
namespace {

constexpr Word page_bytes = 4096;
constexpr Word host_guard_bytes = 256;
constexpr std::uint8_t untouched_byte = 0xa5;

}  // namespace

HostBlock::HostBlock(const Region& rows, Word size, Word recorded_address)
    : region(rows),
      size_(size),
      memory_(size_ + page_bytes + 2 * host_guard_bytes, untouched_byte) {
  start_ = memory_.data() + host_guard_bytes;
  start_ += (recorded_address - trace::word_of(start_)) % page_bytes;
}

bool HostBlock::is_intact(bool gaps) const {
  const auto is_untouched = [&](const std::uint8_t* first, const std::uint8_t* last) {
    return std::all_of(first, std::max(first, last),
                       [](std::uint8_t byte) { return byte == untouched_byte; });
  };
  for (Word row = 1; gaps && row < region.row_count(); ++row) {
    if (!is_untouched(start_ + region.row_start(row - 1) + region.width,
                      start_ + region.row_start(row)))
      return false;
  }
  return is_untouched(start_ - host_guard_bytes, start_ + region.offset) &&
         is_untouched(start_ + size_, start_ + size_ + host_guard_bytes);
}

Target::Target(Word root)
    : ask([this](Function asked, const trace::Words& words) {
        void* address = function(asked);
        return address == nullptr ? CL_INVALID_OPERATION
                                  : static_cast<std::int32_t>(trace::invoke(address, words));
      }),
      device(root),
      functions_(trace::prototypes().size()) {
  ask(Function::clGetDeviceInfo,
      {device, CL_DEVICE_PLATFORM, sizeof platform, trace::word_of(&platform)});
  info = ask_device(ask, device);
  bind(trace::Builder::device, device);
  bind(trace::Builder::platform, platform);
}

void* Target::function(Function wanted) {
  void*& address = functions_[static_cast<std::size_t>(wanted)];
  if (address != nullptr) return address;
  const trace::Prototype& prototype = prototype_of(wanted);
  const std::string name(prototype.name);
  if (prototype.version != 0) return address = dlsym(RTLD_DEFAULT, name.c_str());
  void* finder = function(Function::clGetExtensionFunctionAddressForPlatform);
  if (finder != nullptr)
    address = trace::pointer_of(trace::invoke(finder, {platform, trace::word_of(name.c_str())}));
  return address;
}

Word Target::handle(Object object) const {
  const auto found = handles_.find(object.key());
  return found == handles_.end() ? 0 : found->second;
}

bool Target::has(Object object) const { return handles_.contains(object.key()); }

void Target::bind(Object object, Word value) {
  handles_[object.key()] = value;
  names_[{object.kind, value}] = object;
}

void Target::bind_memory(Object object, Word address, Word size) {
  handles_[object.key()] = address;
  memories_.erase(memories_.lower_bound(address), memories_.lower_bound(address + size));
  memories_[address] = {object, size};
}

Arg Target::named(const trace::Type& type, Word value) const {
  if (type.is != trace::Type::Class::pointer) {
    const auto found = names_.find({type.kind, value});
    return found == names_.end() ? Arg(value) : Arg(found->second);
  }
  auto memory = memories_.upper_bound(value);
  if (memory == memories_.begin() || value - (--memory)->first >= memory->second.second)
    return value;
  return {memory->second.first, value - memory->first};
}

}  // namespace clbench::player
