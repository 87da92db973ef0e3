#include "plans/trace/records.hpp"
#include "plans/trace/stream.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace clbench::trace {
namespace {

constexpr std::string_view packed_start = R"({"trace":")";

void put_number(std::string& bytes, Word number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

void put_text(std::string& bytes, std::string_view text) {
  put_number(bytes, text.size());
  bytes += text;
}

void put_record(std::string& bytes, Record record) { bytes += static_cast<char>(record); }

bool is_output(const Parameter& parameter, const Arg& arg) {
  return parameter.direction == Direction::out && !arg.is_null();
}

}  // namespace

void StreamWriter::define_chunks(const Arg& arg) {
  for (const Arg& item : arg.items()) define_chunks(item);
  if (arg.data().snapshot() == nullptr) return;
  for (const Chunk& chunk : arg.data().snapshot()->chunks) {
    if (!chunks_.try_emplace(chunk.digest, chunks_.size()).second) continue;
    put_record(bytes, Record::chunk);
    put_text(bytes, chunk.digest);
    put_text(bytes, chunk.frame ? std::string_view(*chunk.frame) : "");
  }
}

void StreamWriter::put(const Arg& arg) {
  const Data& data = arg.data();
  const bool lists = arg.has_contents() && (!arg.items().empty() || data.empty());
  const int data_part = data.snapshot() != nullptr ? has_chunks : has_plain_data;
  bytes += static_cast<char>((arg.number != 0 ? has_number : 0) | (arg.object ? has_object : 0) |
                             (lists ? has_items : 0) | (data.empty() ? 0 : data_part));
  if (arg.number != 0) put_number(bytes, arg.number);
  if (arg.object) {
    put_number(bytes, static_cast<Word>(arg.object.kind));
    put_number(bytes, arg.object.number);
  }
  if (lists) put_number(bytes, arg.items().size());
  for (const Arg& item : arg.items()) put(item);
  if (data.empty()) return;
  if (data.snapshot() == nullptr) return put_text(bytes, chars_of(data.plain()));
  put_number(bytes, data.size());
  for (const Chunk& chunk : data.snapshot()->chunks) put_number(bytes, chunks_.at(chunk.digest));
}

std::size_t StreamWriter::begin(const Call& call) {
  functions_.resize(prototypes().size());
  std::size_t& function = functions_[static_cast<std::size_t>(call.function)];
  if (function == 0) {
    function = ++function_count_;
    put_record(bytes, Record::function);
    put_text(bytes, call.prototype().name);
  }
  for (const Arg& arg : call.args) define_chunks(arg);
  put_record(bytes, Record::begin);
  for (const Word number : {Word{function - 1}, call.number - last_number_, Word{call.thread},
                            Word{call.site}, call.start_ns - last_start_ns_, Word{call.pause_ms}})
    put_number(bytes, number);
  last_number_ = call.number;
  last_start_ns_ = call.start_ns;
  for (const Arg& arg : call.args) put(arg);
  put(call.result);
  return calls_++;
}

void StreamWriter::end(std::size_t position, const Call& call) {
  const auto& parameters = call.prototype().parameters;
  Word outputs = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!is_output(parameters[i], call.args[i])) continue;
    outputs |= Word{1} << i;
    define_chunks(call.args[i]);
  }
  put_record(bytes, Record::end);
  put_number(bytes, calls_ - 1 - position);
  // Error codes are small and negative, and 0 is for a call that has none.
  put_number(bytes, call.status ? Word{0U - static_cast<std::uint32_t>(*call.status)} + 1 : 0);
  put_number(bytes, call.duration_ns);
  put(call.result);
  put_number(bytes, outputs);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (is_output(parameters[i], call.args[i])) put(call.args[i]);
  }
}

void StreamWriter::amend(std::size_t position, std::size_t parameter, const Arg& arg) {
  define_chunks(arg);
  put_record(bytes, Record::amend);
  put_number(bytes, calls_ - 1 - position);
  put_number(bytes, parameter);
  put(arg);
}

void StreamWriter::site(const Site& site) {
  put_record(bytes, Record::site);
  put_text(bytes, site.module);
  put_number(bytes, site.address);
  put_number(bytes, site.module_key);
}

void StreamWriter::describe(Object device, const DeviceInfo& info) {
  put_record(bytes, Record::device);
  put_number(bytes, device.number);
  put_text(bytes, json_text(info));
}

void StreamWriter::describe(Object kernel, const KernelInfo& info) {
  put_record(bytes, Record::kernel);
  put_number(bytes, kernel.number);
  put_text(bytes, json_text(info));
}

void StreamWriter::ending(std::uint64_t calls_left_out, bool program_failed) {
  put_record(bytes, Record::ending);
  put_number(bytes, calls_left_out);
  put_number(bytes, program_failed ? 1 : 0);
}

std::string stream_of(const Trace& trace) {
  StreamWriter writer;
  for (const Site& site : trace.sites) writer.site(site);
  for (const auto& [device, info] : trace.devices) writer.describe(device, info);
  for (const auto& [kernel, info] : trace.kernels) writer.describe(kernel, info);
  const auto inputs_of = [](Call call) {
    const auto& parameters = call.prototype().parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (is_output(parameters[i], call.args[i])) call.args[i] = {};
    }
    return call;
  };
  for_each_step(
      trace,
      [&](std::size_t i) {
        const Call& call = trace.calls[i];
        writer.begin(call.returns_after == Call::never ? call : inputs_of(call));
      },
      [&](std::size_t i) {
        if (trace.calls[i].returns_after != Call::never) writer.end(i, trace.calls[i]);
      });
  writer.ending(trace.calls_left_out, trace.program_failed);
  return std::move(writer.bytes);
}

PackedPlan packed(const Trace& trace) {
  std::string stream = stream_of(trace);
  const std::string digest = content_digest(stream);
  PackedPlan plan{std::string(packed_start) + digest + "\"}"};
  plan.blobs[digest] = std::move(stream);
  return plan;
}

bool is_trace(const PackedPlan& plan) { return plan.json.starts_with(packed_start); }

Trace unpacked_trace(const PackedPlan& plan) {
  if (!is_trace(plan) || plan.blobs.size() != 1) throw InputError("the stored trace is missing");
  return trace_from(plan.blobs.begin()->second);
}

}  // namespace clbench::trace
