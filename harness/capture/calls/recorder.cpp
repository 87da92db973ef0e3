#include "plans/trace/opencl.hpp"

#include "harness/capture/calls/recorder.hpp"

#include <filesystem>
#include <utility>

#include "plans/includes.hpp"
#include "support/error.hpp"

namespace clbench::calls {

using trace::Function;
using trace::Kind;

template <class Work>
void Recorder::write(Work work) noexcept {
  const std::lock_guard lock(mutex_);
  if (log_.is_stopped()) return;
  try {
    work();
    log_.append(writer_.bytes);
  } catch (const std::exception&) {
    log_.stop();
  }
  writer_.bytes.clear();
}

std::uint64_t Recorder::now_ns() const {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count());
}

/// Whether the call keeps to one in-order queue, and to memory that the host does not share.
bool Recorder::is_serial(const Call& call) {
  const trace::Prototype& prototype = call.prototype();
  if (call.result.object.kind == Kind::queue)
    return !std::exchange(has_queue_, true) && !makes_unordered_queue(call);
  return prototype.action != trace::Action::host && prototype.version != 0 &&
         call.result.object.kind != Kind::mapping && call.result.object.kind != Kind::svm &&
         call.function != Function::clEnqueueSVMMap &&
         call.function != Function::clSetCommandQueueProperty;
}

void Recorder::put(Entry& entry, const trace::Site* site) {
  if (calls_ == trace::max_calls) return log_.stop();
  if (site != nullptr) {
    const auto [known, is_new] = site_numbers_.try_emplace(site, site_numbers_.size() + 1);
    if (is_new) writer_.site(*site);
    entry.call.site = known->second;
  }
  entry.call.number = ++calls_;
  entry.call.start_ns = now_ns();
  entry.position = writer_.begin(entry.call);
  entry.is_written = log_.append(writer_.bytes);
  log_.count_call(entry.is_written && is_serial(entry.call));
  writer_.bytes.clear();
}

Recorder::Entry Recorder::begin(Function function, const trace::Words& words, std::uint32_t thread,
                                const trace::Site* site) noexcept {
  Entry entry{{.function = function, .thread = thread}};
  write([&] {
    thread_ = thread;
    arguments_.load_inputs(entry.call, words);
    memory_.before(entry.call, words);
    if (function == Function::clBuildProgram || function == Function::clCompileProgram)
      inline_headers(entry.call);
    put(entry, site);
  });
  if (entry.is_written) return entry;
  const std::lock_guard lock(mutex_);
  log_.count_left_out();
  return entry;
}

Recorder::Entry Recorder::begin(Function function, std::vector<Arg> args, std::uint32_t thread,
                                const trace::Site* site) noexcept {
  Entry entry{{.function = function, .args = std::move(args), .thread = thread}};
  write([&] { put(entry, site); });
  return entry;
}

void Recorder::end(Entry& entry, const trace::Words& words, Word result) noexcept {
  if (!entry.is_written) return;
  Call& call = entry.call;
  const bool is_hosts = call.prototype().action == trace::Action::host;
  call.duration_ns = now_ns() - call.start_ns;
  call.status = status_of(call, words, result);
  write([&] {
    if (!is_hosts) arguments_.load_results(call, words, result);
    writer_.end(entry.position, call);
    if (is_hosts || call.failed()) return;
    memory_.after(call, words, result, entry.position);
    if (call.function == Function::clCreateProgramWithSource)
      sources_[call.result.object] = {entry.position, call["strings"]};
  });
  if (call.failed() || (call.prototype().action != trace::Action::create &&
                        call.function != Function::clGetProgramInfo))
    return;
  try {
    describe(entry, words, result);
  } catch (const std::exception&) {
    write([&] { log_.stop(); });
  }
}

void Recorder::bind(Object name, Word handle) {
  write([&] { arguments_.bind(name, handle); });
}

void Recorder::describe(const Entry& entry, const trace::Words& words, Word result) {
  const Call& call = entry.call;
  const auto describe_kernel = [&](Object name, Word handle) {
    const trace::KernelInfo info = ask_kernel(ask_, handle);
    if (!info.name.empty()) write([&] { writer_.describe(name, info); });
  };
  if (call.result.object.kind == Kind::context) describe_devices(result);
  if (call.result.object.kind == Kind::kernel) describe_kernel(call.result.object, result);
  if (call.function == Function::clCreateKernelsInProgram) {
    const auto handles = made_handles(call, words, 2);
    for (std::size_t i = 0; i < handles.size(); ++i)
      describe_kernel(call.args[2].item(i).object, handles[i]);
  }
  if (call.function == Function::clGetProgramInfo && call.args[1].number == CL_PROGRAM_BINARIES &&
      words[3] != 0)
    note_binaries(call, words);
}

void Recorder::describe_devices(Word context) {
  const Bytes answer = answer_to(ask_, Function::clGetContextInfo, {context, CL_CONTEXT_DEVICES});
  for (const Word device : view_as<Word>(answer)) {
    bool is_new = false;
    write([&] {
      log_.note_context();
      is_new = described_devices_.insert(device).second;
    });
    if (!is_new) continue;
    trace::DeviceInfo info = ask_device(ask_, device);
    ask_image_formats(ask_, context, info);
    write([&] {
      writer_.describe(arguments_.named(trace::type_named("cl_device_id"), device).object, info);
    });
  }
}

void Recorder::note_binaries(const Call& call, const trace::Words& words) {
  const Bytes answer =
      answer_to(ask_, Function::clGetProgramInfo, {words[0], CL_PROGRAM_BINARY_SIZES});
  const auto sizes = view_as<Word>(answer);
  for (std::size_t i = 0; i < sizes.size() && i < words[2] / sizeof(Word); ++i) {
    if (const auto binary =
            read_memory(trace::pointer_of<Word>(words[3])[i], {0, sizes[i]}, false, nullptr))
      write([&] { arguments_.note_binary(call.args[0].object, *binary); });
  }
}

/// A replay has none of the program's files, so the headers become part of the source.
void Recorder::inline_headers(const Call& build) {
  const auto unbuilt = sources_.extract(build.args[0].object);
  if (!unbuilt || !build["input_headers"].is_null()) return;
  const auto& [position, strings] = unbuilt.mapped();
  std::string source, whole;
  for (const Arg& part : strings.items()) source += part.data().text();
  if (source.find("include") == std::string::npos) return;
  try {
    whole = source_as_built(source, build["options"].data().text()).text;
  } catch (const InputError&) {
    return;
  }
  if (whole == source) return;
  writer_.amend(position, 1, 1);
  writer_.amend(position, 2, Arg::list({Arg::text(whole)}));
  writer_.amend(position, 3, {});
}

void Recorder::host_call(Function function, std::vector<Arg> args) {
  Entry entry{{.function = function, .args = std::move(args), .status = 0, .thread = thread_}};
  put(entry, nullptr);
  if (entry.is_written) writer_.end(entry.position, entry.call);
}

void Recorder::received(std::size_t position, std::size_t parameter, const Arg& arg, Word address,
                        const Region& region) {
  // A replay does not need these bytes, so they never take the room of calls.
  if (log_.size() + region.packed_size() > log_.most_bytes() / 4) return;
  if (const auto data = read_memory(address, region, false, &destination_))
    writer_.amend(position, parameter, arg.with({address}, *data));
}

}  // namespace clbench::calls
