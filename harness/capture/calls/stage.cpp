// Stands in for the entries of the dispatch table, for extensions' functions and for callbacks.

#include "plans/trace/opencl.hpp"

#include "harness/capture/calls/stage.hpp"

#include <CL/cl_icd.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "harness/capture/calls/entries.hpp"
#include "harness/capture/calls/host_watch.hpp"
#include "harness/capture/calls/recorder.hpp"

namespace clbench::calls {
namespace {

using trace::Function;
using trace::Words;

constexpr std::size_t slot_count = 384;

/// A function that has a stand-in.
struct Slot {
  void* inner = nullptr;
  Function function{};
  std::string name;
  bool lacks_properties = false;
};

/// A function pointer carries no context, so there is one of these. It is never destroyed, because
/// programs call OpenCL from their exit handlers.
struct Stage {
  LogLimits limits;
  trace::Asker ask;
  std::atomic<Recorder*> recorder = nullptr;  ///< null after a fork, until the child makes a call
  std::mutex mutex;                           ///< for adding slots, and for that first call
  std::unique_ptr<HostWatch> watch;           ///< null unless the host's accesses are wanted
  std::array<Slot, slot_count> slots;
  std::size_t used_slots = 0;
  std::atomic<std::uint32_t> threads = 0;
};

Stage& the_stage() {
  static Stage& stage = *new Stage;
  return stage;
}

struct ThreadState {
  std::array<std::uint32_t, 8> numbers{};  ///< from 1, for each depth of callbacks
  std::size_t depth = 0;
  bool is_in_driver = false;
};
thread_local ThreadState this_thread;

std::uint32_t thread_number() {
  std::uint32_t& number =
      this_thread.numbers.at(std::min(this_thread.depth, this_thread.numbers.size() - 1));
  if (number == 0) number = ++the_stage().threads;
  return number - 1;
}

Recorder* current_recorder() {
  Stage& stage = the_stage();
  if (Recorder* recorder = stage.recorder) return recorder;
  const std::lock_guard lock(stage.mutex);
  try {
    if (stage.recorder == nullptr) stage.recorder = new Recorder(stage.limits, stage.ask);
  } catch (const std::exception&) {
    return nullptr;
  }
  return stage.recorder;
}

void record_host_accesses() {
  Recorder* recorder = the_stage().recorder;
  if (recorder == nullptr || !the_stage().watch) return;
  for (const HostAccess& access : the_stage().watch->take(this_thread.depth > 0)) {
    const trace::Site* site =
        access.memory ? recorder->sites.find(access.next_instruction, nullptr) : nullptr;
    // The C library's string functions read whole vectors, and so a little of their neighbours.
    const bool is_sure =
        access.is_interior || (site != nullptr && site->module.find("/libc.") == std::string::npos);
    Recorder::Entry entry = recorder->begin(
        Function::host_access, std::vector<Arg>{access.memory, is_sure}, thread_number(), site);
    recorder->end(entry, {}, 0);
  }
}

struct Registration {
  void* function = nullptr;
  Word user_data = 0;
  Object name;
  Function registrar{};
  Object made;  ///< a program that is being linked
};

template <class Parameter>
Word word_from(Parameter parameter) {
  if constexpr (std::is_pointer_v<Parameter>) {
    return trace::word_of(parameter);
  } else {
    return static_cast<Word>(parameter);
  }
}

/// Runs the program's callback, whose last parameter is its own data.
template <class... Parameters>
void run_callback(Parameters... parameters) {
  constexpr std::size_t last = sizeof...(Parameters) - 1;
  Words words{word_from(parameters)...};
  auto* given = trace::pointer_of<Registration>(words[last]);
  const Registration registration = *given;
  const bool is_events = registration.registrar == Function::clSetEventCallback;
  if (is_events) delete given;
  words[last] = registration.user_data;
  const bool was_in_driver = std::exchange(this_thread.is_in_driver, false);
  ++this_thread.depth;
  Recorder* recorder = the_stage().recorder;
  Recorder::Entry entry;
  if (recorder != nullptr) {
    if (registration.made.kind == trace::Kind::program) recorder->bind(registration.made, words[0]);
    entry = recorder->begin(
        Function::callback,
        std::vector<Arg>{registration.name, is_events ? static_cast<std::int32_t>(words[1]) : 0},
        thread_number(), nullptr);
  }
  trace::invoke(registration.function, words);
  if (recorder != nullptr) recorder->end(entry, words, 0);
  --this_thread.depth;
  this_thread.is_in_driver = was_in_driver;
}

void wrap_callbacks(const Call& call, Words& words) {
  // These are the types that the layer itself calls. Every other callback has the shape of one.
  const std::array runners{
      reinterpret_cast<Word>(&run_callback<cl_program, void*>),
      reinterpret_cast<Word>(&run_callback<cl_event, cl_int, void*>),
      reinterpret_cast<Word>(&run_callback<const char*, const void*, std::size_t, void*>)};
  const auto& parameters = call.prototype().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].form != trace::Form::callback || words.at(i) == 0) continue;
    const auto commas = std::count(parameters[i].c_type.begin(), parameters[i].c_type.end(), ',');
    words.at(i + 1) =
        trace::word_of(new Registration{trace::pointer_of(words.at(i)), words.at(i + 1),
                                        call.args[i].object, call.function, call.result.object});
    words.at(i) = runners.at(static_cast<std::size_t>(commas) - 1);
  }
}

void* stand_in_for(Slot slot);

void* extension_stand_in(const std::string& name, Word platform, void* address) {
  // The loader's own functions are no part of a program's work.
  if (address == nullptr || name.starts_with("clIcd") || name.starts_with("clGetICD"))
    return address;
  const auto function = trace::function_named(name);
  if (!function) return stand_in_for({address, Function::extension_call, name});
  Word device = 0;
  if (trace::prototype_of(*function).action == trace::Action::record)
    the_stage().ask(Function::clGetDeviceIDs,
                    {platform, CL_DEVICE_TYPE_ALL, 1, trace::word_of(&device)});
  return stand_in_for(
      {address, *function, name,
       device != 0 && lacks_properties(*function, ask_device(the_stage().ask, device))});
}

Word pass_on(const Slot& slot, Words words, Word caller, const Word* frame) {
  Recorder* recorder = this_thread.is_in_driver ? nullptr : current_recorder();
  if (recorder == nullptr) return trace::invoke(slot.inner, words);
  record_host_accesses();
  const trace::Site* site = recorder->sites.find(caller, frame);
  if (slot.lacks_properties) {
    std::shift_right(words.begin() + 2, words.end(), 1);
    words[2] = 0;
  }
  Recorder::Entry entry =
      slot.function == Function::extension_call
          ? recorder->begin(slot.function, std::vector{Arg::text(slot.name)}, thread_number(), site)
          : recorder->begin(slot.function, words, thread_number(), site);
  trace::Extras extras;
  if (entry.is_written) {
    extras.attach(entry.call, words);
    wrap_callbacks(entry.call, words);
  }
  Words passed = words;
  if (slot.lacks_properties) std::shift_left(passed.begin() + 2, passed.end(), 1);
  this_thread.is_in_driver = true;
  HostWatch* watch = the_stage().watch.get();
  Word result = watch != nullptr ? watch->invoke(entry.call, slot.inner, passed)
                                 : trace::invoke(slot.inner, passed);
  if (watch != nullptr && entry.is_written) result = watch->after(entry.call, words, result);
  recorder->end(entry, words, result);
  this_thread.is_in_driver = false;
  const bool has_platform = slot.function == Function::clGetExtensionFunctionAddressForPlatform;
  if (!entry.is_written ||
      (!has_platform && slot.function != Function::clGetExtensionFunctionAddress))
    return result;
  return trace::word_of(extension_stand_in(entry.call["func_name"].data().text(),
                                           has_platform ? words[0] : 0, trace::pointer_of(result)));
}

/// A caller passes fewer words than this takes. The rest are whatever its frame holds, and go
/// unused.
template <std::size_t slot>
Word stand_in(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j,
              Word k, Word l, Word m, Word n, Word o, Word p) {
  return pass_on(the_stage().slots[slot], {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p},
                 trace::word_of(__builtin_return_address(0)),
                 static_cast<const Word*>(__builtin_frame_address(0)));
}

template <std::size_t... slots>
constexpr auto all_stand_ins(std::index_sequence<slots...> /*unused*/) {
  return std::array<decltype(&stand_in<0>), slot_count>{&stand_in<slots>...};
}

void* stand_in_for(Slot slot) {
  static constexpr auto stand_ins = all_stand_ins(std::make_index_sequence<slot_count>());
  Stage& stage = the_stage();
  const std::lock_guard lock(stage.mutex);
  std::size_t index = 0;
  while (index < stage.used_slots &&
         (stage.slots[index].inner != slot.inner || stage.slots[index].function != slot.function))
    ++index;
  if (slot.inner == nullptr || index == slot_count) return slot.inner;
  if (index == stage.used_slots) stage.slots[stage.used_slots++] = std::move(slot);
  return reinterpret_cast<void*>(stand_ins[index]);
}

/// Returns the functions of a dispatch table, in the order of the table of calls.
std::vector<void*> functions_of(const cl_icd_dispatch& table) {
  std::vector<void*> functions(trace::prototypes().size());
  for_each_entry<cl_icd_dispatch>([&](auto entry, const char* name) {
    if (const auto function = trace::function_named(name))
      std::memcpy(&functions[static_cast<std::size_t>(*function)], &(table.*entry.value),
                  sizeof(void*));
  });
  return functions;
}

void replace(void* entry, const char* name) {
  void* inner = nullptr;
  std::memcpy(&inner, entry, sizeof inner);
  void* outer =
      stand_in_for({inner, trace::function_named(name).value_or(Function::extension_call), name});
  std::memcpy(entry, &outer, sizeof outer);
}

}  // namespace

void record_calls(cl_icd_dispatch& table, const cl_icd_dispatch& driver, LogLimits limits,
                  bool watches_host) {
  Stage& stage = the_stage();
  const std::vector<void*> functions = functions_of(driver);
  const auto call = [functions](Function function, const Words& words) {
    void* address = functions[static_cast<std::size_t>(function)];
    return address == nullptr ? std::nullopt : std::optional(trace::invoke(address, words));
  };
  stage.ask = [call](Function function, const Words& words) {
    const std::optional<Word> result = call(function, words);
    return result ? static_cast<std::int32_t>(*result) : CL_INVALID_OPERATION;
  };
  if (watches_host) {
    stage.watch = std::make_unique<HostWatch>(stage.ask, [call](Word context) {
      return call(Function::clCreateUserEvent, {context}).value_or(0);
    });
    std::atexit(record_host_accesses);
  }
  stage.limits = std::move(limits);
  stage.recorder = new Recorder(stage.limits, stage.ask);
  // A child must not append to its parent's file. It starts a trace of its own if it calls OpenCL.
  pthread_atfork(nullptr, nullptr, [] { the_stage().recorder = nullptr; });
  for_each_entry<cl_icd_dispatch>([&](auto entry, const char* name) {
    replace(static_cast<void*>(&(table.*entry.value)), name);
  });
}

}  // namespace clbench::calls
