#include "harness/capture/calls/sites.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <filesystem>

#include "plans/trace/native.hpp"

namespace clbench::calls {
namespace {

using trace::Word;

trace::Site site_at(Word return_address) {
  Dl_info info{};
  link_map* module = nullptr;
  if (dladdr1(trace::pointer_of(return_address - 1), &info, reinterpret_cast<void**>(&module),
              RTLD_DL_LINKMAP) == 0)
    return {};
  std::error_code unknown;
  return {std::filesystem::canonical(*module->l_name == '\0' ? "/proc/self/exe" : module->l_name,
                                     unknown),
          return_address - 1 - module->l_addr};
}

bool is_loader(const trace::Site& site) {
  return site.module.find("/libOpenCL.") != std::string::npos;
}

__attribute__((no_sanitize("address"))) Word stack_word(const Word* frame, std::size_t slot) {
  return frame[slot];
}

/// How many words above `frame` the address is to which the loader will return; 0 if unknown.
std::size_t slot_beyond_loader(const Word* frame) {
  struct Search {
    bool was_in_loader = false;
    Word caller = 0;
    Word stack = 0;
  } search;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        Search& found = *static_cast<Search*>(data);
        const bool in_loader = is_loader(site_at(_Unwind_GetIP(context)));
        if (!std::exchange(found.was_in_loader, in_loader) || in_loader) return _URC_NO_REASON;
        found.caller = _Unwind_GetIP(context);
        found.stack = _Unwind_GetCFA(context);
        return _URC_END_OF_STACK;
      },
      &search);
  if (search.stack <= trace::word_of(frame)) return 0;
  std::size_t slot = (search.stack - trace::word_of(frame)) / sizeof(Word) - 1;
  while (slot > 0 && stack_word(frame, slot) != search.caller) --slot;
  return slot;
}

}  // namespace

const Sites::Known& Sites::known(Word address, const Word* frame) {
  std::unique_lock lock(mutex_);
  if (const auto found = known_.find(address); found != known_.end()) return found->second;
  // The dynamic linker has a lock too, under which a library's constructor may call OpenCL.
  lock.unlock();
  Known fresh{site_at(address)};
  fresh.site.module_key = trace::key_of_module(fresh.site.module);
  if (is_loader(fresh.site)) fresh.slot = slot_beyond_loader(frame);
  lock.lock();
  return known_.try_emplace(address, std::move(fresh)).first->second;
}

const trace::Site* Sites::find(Word caller, const Word* frame) {
  const Known* place = &known(caller, frame);
  if (place->slot != 0) place = &known(stack_word(frame, place->slot), frame);
  return place->site.module.empty() ? nullptr : &place->site;
}

}  // namespace clbench::calls
