#include "plans/trace/opencl.hpp"

#include "harness/investigate/repro/plan_script.hpp"

#include "harness/investigate/repro/c_literals.hpp"
#include "plans/trace/builder.hpp"
#include "plans/trace/text.hpp"
#include "support/overloaded.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace clbench::repro {
namespace {

using trace::Arg;
using trace::Builder;
using trace::Function;
using trace::Object;

/// As GUARD in the helpers. It is a multiple of any device's alignment for sub-buffers.
constexpr std::size_t c_guard_bytes = 16384;

std::string data_name(BufferId id) { return fmt::format("data{}", static_cast<std::size_t>(id)); }

Arg list_of(const std::vector<std::size_t>& sizes) {
  return sizes.empty() ? Arg() : Arg::list({sizes.begin(), sizes.end()});
}

Arg bytes_arg(const Bytes& bytes) { return Arg::of(trace::Data(bytes)); }

std::string c_expectation(const Buffer& buffer, BufferId id, Scalar type, const BadValue& bad) {
  const std::string output =
      fmt::format("{}, {}, cl_{}", c_text(buffer.name), data_name(id), c_name_of(type));
  const std::string value = fmt::format("{}, {}", bad.index, c_number(type, bad.expected));
  if (is_floating(type)) {
    return fmt::format("EXPECT_REAL({}, {}, {}, {})", output,
                       type == Scalar::f16 ? "cl_half_to_float" : "+", value,
                       c_double(bad.tolerance));
  }
  return fmt::format(
      "EXPECT_INTEGER({}, {}, {}, {}ULL)", output,
      c_name_of(type).starts_with('u') ? R"(unsigned long long, "%llu")" : R"(long long, "%lld")",
      value, bad.tolerance < 0x1p64 ? static_cast<std::uint64_t>(bad.tolerance) : UINT64_MAX);
}

/// A timed case can fail in its repetitions alone.
int passes_for(const Plan& plan, const Failure& failure) {
  if (failure.activity.phase == Phase::timing) return 100;
  return plan.timed && failure.status == Status::wrong ? 3 : 1;
}

class PlanLowerer {
 public:
  PlanLowerer(const Plan& plan, const Failure& failure) : plan_(plan), failure_(failure) {}

  CScript lower() && {
    context_ = made(Function::clReleaseContext, calls_.context());
    queue_ =
        made(Function::clReleaseCommandQueue, calls_.queue(context_, CL_QUEUE_PROFILING_ENABLE));
    for (const Program& program : plan_.programs)
      programs_.push_back(made(Function::clReleaseProgram, built(program)));
    for (std::size_t i = 0; i < plan_.buffers.size(); ++i) add_memory(BufferId{i});
    std::vector<Object> kernels;
    for (const Step& step : plan_.steps) {
      const auto* launch = std::get_if<Launch>(&step);
      kernels.push_back(launch == nullptr ? Object{} : kernel_for(*launch));
    }
    const int passes = passes_for(plan_, failure_);
    if (passes > 1)
      write(fmt::format("for (int pass = 0; pass < {} && !wrong; ++pass) {{\n", passes));
    add_pass(kernels);
    if (passes > 1) write("}\n");
    for (auto one = releases_.rbegin(); one != releases_.rend(); ++one) {
      if (one->first == Function::clSVMFree) {
        calls_.add(one->first, {{"context", context_}, {"svm_pointer", one->second}});
      } else {
        calls_.add(one->first, {{trace::prototype_of(one->first).parameters[0].name, one->second}});
      }
    }
    script_.trace = calls_.take();
    return std::move(script_);
  }

 private:
  /// A buffer's objects. A plain one is a sub-buffer of `whole`, between its guard zones.
  struct Memory {
    Object object;
    Object whole;  ///< none for an image that has no buffer
    std::size_t guard = 0;
  };

  CallNotes& last_notes() { return script_.notes[calls_.trace().calls.size() - 1]; }
  void write(const std::string& lines) { last_notes().after += lines; }

  Object made(Function release, Object object) {
    return releases_.emplace_back(release, object).second;
  }

  Object unbuilt(const Program& program) {
    if (!program.is_spirv)
      return calls_.add(
          Function::clCreateProgramWithSource,
          {{"context", context_}, {"strings", Arg::list({Arg::text(program.source)})}});
    const Object object = calls_.add(Function::clCreateProgramWithIL,
                                     {{"context", context_}, {"il", Arg::text(program.source)}});
    for (const auto& [id, value] : program.constants)
      calls_.add(Function::clSetProgramSpecializationConstant,
                 {{"program", object}, {"spec_id", id}, {"spec_value", bytes_arg(value)}});
    return object;
  }

  Object built(const Program& program) {
    const Arg devices = Arg::list({Builder::device});
    if (program.units.empty()) {
      const Object object = unbuilt(program);
      calls_.add(
          Function::clBuildProgram,
          {{"program", object}, {"device_list", devices}, {"options", Arg::text(program.options)}});
      if (program.must_fail) last_notes().judgement = "check_refused(error);";
      return object;
    }
    std::vector<Arg> units;
    for (const Program& unit : program.units) {
      units.emplace_back(made(Function::clReleaseProgram, unbuilt(unit)));
      calls_.add(Function::clCompileProgram, {{"program", units.back()},
                                              {"device_list", devices},
                                              {"options", Arg::text(unit.options)}});
    }
    return calls_.add(Function::clLinkProgram, {{"context", context_},
                                                {"device_list", devices},
                                                {"options", Arg::text(program.options)},
                                                {"input_programs", Arg::list(units)}});
  }

  Object new_buffer(std::size_t bytes) {
    return made(Function::clReleaseMemObject, calls_.buffer(context_, bytes, CL_MEM_READ_WRITE));
  }

  Object sub_buffer(Object whole, std::size_t offset, std::size_t bytes) {
    return made(Function::clReleaseMemObject,
                calls_.add(Function::clCreateSubBuffer,
                           {{"buffer", whole},
                            {"flags", CL_MEM_READ_WRITE},
                            {"buffer_create_type", CL_BUFFER_CREATE_TYPE_REGION},
                            {"buffer_create_info", Arg::list({offset, bytes})}}));
  }

  Object new_image(const ImageShape& shape, Object storage) {
    const ImageKind kind = shape.kind;
    const std::size_t layers = kind == ImageKind::two_d_array   ? shape.depth
                               : kind == ImageKind::one_d_array ? shape.height
                                                                : 0;
    const Arg description = Arg::list(
        {static_cast<unsigned>(kind), shape.width, kind < ImageKind::one_d ? shape.height : 0,
         kind == ImageKind::three_d ? shape.depth : 0, layers, 0, 0, 0, 0, storage});
    return made(Function::clReleaseMemObject,
                calls_.add(Function::clCreateImage,
                           {{"context", context_},
                            {"flags", CL_MEM_READ_WRITE},
                            {"image_format", Arg::list({shape.channel_order, shape.channel_type})},
                            {"image_desc", description}}));
  }

  void add_memory(BufferId id) {
    const Buffer& buffer = plan_.buffer(id);
    Memory memory{.guard = buffer.image ? 0 : c_guard_bytes};
    const std::size_t whole_bytes = buffer.bytes + 2 * memory.guard;
    if (buffer.image) {
      if (buffer.image->kind == ImageKind::one_d_buffer) memory.whole = new_buffer(buffer.bytes);
      memory.object = new_image(*buffer.image, memory.whole);
    } else if (buffer.svm_address) {
      memory.whole = made(
          Function::clSVMFree,
          calls_.add(Function::clSVMAlloc,
                     {{"context", context_}, {"flags", CL_MEM_READ_WRITE}, {"size", whole_bytes}}));
      svm_.emplace_back(memory.whole);
      has_pointers_ |= *buffer.svm_address != 0;
      if (*buffer.svm_address != 0)
        write(fmt::format("add_svm_block({:#x}ULL, {} + GUARD, {});\n", *buffer.svm_address,
                          trace::name_of(memory.whole), buffer.bytes));
    } else {
      memory.whole = new_buffer(whole_bytes);
      memory.object = sub_buffer(memory.whole, memory.guard, buffer.bytes);
    }
    write(fmt::format("unsigned char *{} = allocate({}, 0){};\n", data_name(id), whole_bytes,
                      memory.guard == 0 ? "" : " + GUARD"));
    memories_.push_back(memory);
  }

  const Memory& memory_of(BufferId id) const { return memories_.at(static_cast<std::size_t>(id)); }

  void set_argument(Object kernel, std::size_t index, const Argument& argument) {
    const auto* part = std::get_if<BufferPart>(&argument);
    if (const auto id = buffer_of(argument); id && plan_.buffer(*id).svm_address) {
      const Arg pointer(memory_of(*id).whole, c_guard_bytes + (part == nullptr ? 0 : part->offset));
      calls_.add(Function::clSetKernelArgSVMPointer,
                 {{"kernel", kernel}, {"arg_index", index}, {"arg_value", pointer}});
      return;
    }
    Builder::Args args = std::visit(
        Overloaded{[&](BufferId id) {
                     return Builder::Args{{"arg_value", memory_of(id).object}};
                   },
                   [&](const BufferPart& one) {
                     const Memory& memory = memory_of(one.buffer);
                     return Builder::Args{
                         {"arg_value",
                          sub_buffer(memory.whole, memory.guard + one.offset, one.bytes)}};
                   },
                   [](NullBuffer) {
                     return Builder::Args{{"arg_size", sizeof(cl_mem)}};
                   },
                   [](LocalMemory local) {
                     return Builder::Args{{"arg_size", local.bytes}};
                   },
                   [](const Value& value) {
                     return Builder::Args{{"arg_value", bytes_arg(value.bytes)}};
                   },
                   [&](const Sampler& sampler) {
                     return Builder::Args{
                         {"arg_value", made(Function::clReleaseSampler,
                                            calls_.add(Function::clCreateSampler,
                                                       {{"context", context_},
                                                        {"normalized_coords", sampler.normalized},
                                                        {"addressing_mode", sampler.addressing},
                                                        {"filter_mode", sampler.filter}}))}};
                   }},
        argument);
    args.insert(args.end(), {{"kernel", kernel}, {"arg_index", index}});
    calls_.add(Function::clSetKernelArg, args);
    if (const auto* value = std::get_if<Value>(&argument); value != nullptr && has_pointers_)
      last_notes().arguments["arg_value"] = fmt::format("move_pointers((char[]){{{}}}, {}, 1)",
                                                        c_bytes(value->bytes), value->bytes.size());
  }

  Object kernel_for(const Launch& launch) {
    const Object kernel =
        made(Function::clReleaseKernel,
             calls_.add(Function::clCreateKernel, {{"program", programs_.at(launch.program)},
                                                   {"kernel_name", Arg::text(launch.kernel)}}));
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
      set_argument(kernel, i, launch.arguments[i]);
    if (has_pointers_)
      calls_.add(Function::clSetKernelExecInfo, {{"kernel", kernel},
                                                 {"param_name", CL_KERNEL_EXEC_INFO_SVM_PTRS},
                                                 {"param_value", Arg::list(svm_)}});
    return kernel;
  }

  std::string c_contents(BufferId id) {
    const Buffer& buffer = plan_.buffer(id);
    const std::string data = fmt::format("{}, {}", data_name(id), buffer.bytes);
    return std::visit(
        Overloaded{
            [&](Poison) {
              return fmt::format("memset({}, {:#x}, {});\n", data_name(id), poison_byte,
                                 buffer.bytes);
            },
            [&](const Literal& literal) {
              return fmt::format("repeat_bytes({}, {}, {});\n", data,
                                 script_.constant_bytes(literal.bytes), literal.bytes.size());
            },
            [&](const Snapshot&) {
              return script_.copy_bytes(data_name(id), initial_bytes(buffer),
                                        fmt::format("input{}.bin", static_cast<std::size_t>(id)));
            },
            [&](const Random& random) {
              const char* convert = random.type == Scalar::f16 ? "to_half"
                                    : is_floating(random.type) ? "+"
                                                               : "rounded_down";
              const bool spans_64_bits =
                  !is_floating(random.type) && random.high - random.low == 0x1p64;
              return fmt::format(
                  "SET_RANDOM({}, cl_{}, {}, {}U, {}, {});\n{}", data, c_name_of(random.type),
                  convert, random.seed, c_double(random.low), c_double(random.high),
                  spans_64_bits ? fmt::format("SET_LOW_BITS({}, {}U);\n", data, random.seed) : "");
            }},
        buffer.contents);
  }

  /// Moves a buffer and its guard zones to the device, or back.
  void transfer(BufferId id, bool to_device) {
    const Buffer& buffer = plan_.buffer(id);
    const Memory& memory = memory_of(id);
    const std::size_t size = buffer.bytes + 2 * memory.guard;
    const char* blocking = to_device ? "blocking_write" : "blocking_read";
    const char* host = "ptr";
    if (buffer.svm_address) {
      host = to_device ? "src_ptr" : "dst_ptr";
      calls_.add(Function::clEnqueueSVMMemcpy, {{"command_queue", queue_},
                                                {"blocking_copy", CL_TRUE},
                                                {to_device ? "dst_ptr" : "src_ptr", memory.whole},
                                                {"size", size}});
    } else if (memory.whole) {
      calls_.add(to_device ? Function::clEnqueueWriteBuffer : Function::clEnqueueReadBuffer,
                 {{"command_queue", queue_},
                  {"buffer", memory.whole},
                  {blocking, CL_TRUE},
                  {"size", size}});
    } else {
      const ImageShape& shape = buffer.image.value();
      calls_.add(to_device ? Function::clEnqueueWriteImage : Function::clEnqueueReadImage,
                 {{"command_queue", queue_},
                  {"image", memory.object},
                  {blocking, CL_TRUE},
                  {"origin", Arg::list({0, 0, 0})},
                  {"region", Arg::list({shape.width, shape.height, shape.depth})}});
    }
    CallNotes& notes = last_notes();
    notes.arguments[host] = data_name(id) + (memory.guard == 0 ? "" : " - GUARD");
    const std::string data = fmt::format("{}, {}", data_name(id), buffer.bytes);
    std::string& lines = to_device ? notes.before : notes.after;
    if (to_device) lines += c_contents(id);
    if (has_pointers_ && buffer.svm_address)
      lines += fmt::format("move_pointers({}, {:d});\n", data, to_device);
    if (memory.guard != 0)
      lines += to_device ? fmt::format("fill_guards({});\n", data)
                         : fmt::format("check_guards({}, {});\n", c_text(buffer.name), data);
  }

  void add_step(const Step& step, Object kernel) {
    Object event;
    if (const auto* launch = std::get_if<Launch>(&step)) {
      event = calls_.add(Function::clEnqueueNDRangeKernel,
                         {{"command_queue", queue_},
                          {"kernel", kernel},
                          {"work_dim", launch->global.size()},
                          {"global_work_offset", list_of(launch->offset)},
                          {"global_work_size", list_of(launch->global)},
                          {"local_work_size", list_of(launch->local)},
                          {"event", Builder::wanted()}});
    } else {
      const auto& fill = std::get<FillBuffer>(step);
      event = calls_.add(Function::clEnqueueFillBuffer, {{"command_queue", queue_},
                                                         {"buffer", memory_of(fill.buffer).object},
                                                         {"pattern", bytes_arg(fill.pattern)},
                                                         {"size", plan_.buffer(fill.buffer).bytes},
                                                         {"event", Builder::wanted()}});
    }
    calls_.add(Function::clFinish, {{"command_queue", queue_}});
    // A driver can return success from every call and run nothing; only the event shows it.
    calls_.add(Function::clGetEventInfo, {{"event", event},
                                          {"param_name", CL_EVENT_COMMAND_EXECUTION_STATUS},
                                          {"param_value", Builder::wanted()}});
    write(fmt::format("check({0}[0] < 0 ? {0}[0] : CL_SUCCESS, \"the command's execution\");\n",
                      output_name(calls_.last(), "param_value")));
    calls_.add(Function::clReleaseEvent, {{"event", event}});
  }

  void add_pass(const std::vector<Object>& kernels) {
    for (std::size_t i = 0; i < plan_.buffers.size(); ++i) transfer(BufferId{i}, true);
    // Capturing would lose the last words of a crash.
    const std::vector<std::string>& lines = plan_.oracle.prints;
    const bool prints = !lines.empty() && failure_.status == Status::wrong;
    if (prints) write("start_capture();\n");
    for (std::size_t i = 0; i < plan_.steps.size(); ++i) add_step(plan_.steps[i], kernels[i]);
    if (prints) write("end_capture();\n");
    for (const std::string& line :
         prints ? std::set(lines.begin(), lines.end()) : std::set<std::string>{})
      write(fmt::format("expect_line({}, {});\n", c_text(line), std::ranges::count(lines, line)));
    for (std::size_t i = 0; i < plan_.buffers.size(); ++i) transfer(BufferId{i}, false);

    const std::optional<Mismatch>& mismatch = failure_.mismatch;
    if (!mismatch || mismatch->kind == WrongKind::guard_before ||
        mismatch->kind == WrongKind::guard_after)
      return;
    for (const BadValue& bad : mismatch->first) {
      const Scalar type = scalar_with_c_name(mismatch->type).value();
      const BufferId id{mismatch->buffer};
      write(fmt::format("{}; /* got {} */\n", c_expectation(plan_.buffer(id), id, type, bad),
                        number_text(type, bad.got.data())));
    }
  }

  const Plan& plan_;
  const Failure& failure_;
  Builder calls_;
  CScript script_;
  Object context_;
  Object queue_;
  std::vector<Object> programs_;
  std::vector<Memory> memories_;
  std::vector<Arg> svm_;
  bool has_pointers_ = false;  ///< the data points into SVM
  std::vector<std::pair<Function, Object>> releases_;
};

}  // namespace

CScript script_of(const Plan& plan, const Failure& failure) {
  return PlanLowerer(plan, failure).lower();
}

}  // namespace clbench::repro
