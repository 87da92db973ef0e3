#include "harness/run/worker/executor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "harness/run/worker/binary_cache.hpp"
#include "harness/run/worker/programs.hpp"
#include "opencl/newer_calls.hpp"
#include "plans/build_excuse.hpp"
#include "plans/build_options.hpp"
#include "plans/device_limits.hpp"
#include "support/overloaded.hpp"
#include "support/stopwatch.hpp"
#include "workloads/launching.hpp"

namespace clbench::worker {
namespace {

/// The last kernel that is given the buffer.
std::string last_user(const Plan& plan, BufferId buffer) {
  std::string kernel = workloads::kernel_of(plan.steps.back());
  for (const Step& step : plan.steps) {
    const auto* launch = std::get_if<Launch>(&step);
    if (launch == nullptr) continue;
    for (const Argument& argument : launch->arguments) {
      if (buffer_of(argument) == buffer) kernel = launch->kernel;
    }
  }
  return kernel;
}

/// The driver would refuse the launch, for a fault of the test's file.
void require_arguments(opencl::Session& session, const cl::Kernel& kernel, const Launch& launch) {
  const cl_uint taken = session.create(
      "clGetKernelInfo", [&](cl_int* error) { return kernel.getInfo<CL_KERNEL_NUM_ARGS>(error); });
  if (taken == launch.arguments.size()) return;
  throw session.ending(Status::error,
                       fmt::format("the test gives {} arguments, and kernel {} takes {}",
                                   launch.arguments.size(), launch.kernel, taken));
}

void require_local_memory(const opencl::Session& session, std::uint64_t bytes, const Launch& launch,
                          const DeviceFacts& device) {
  for (const Argument& argument : launch.arguments) {
    if (const auto* local = std::get_if<LocalMemory>(&argument)) bytes += local->bytes;
  }
  if (bytes <= device.local_memory) return;
  throw session.ending(Status::skip,
                       fmt::format("needs {} bytes of local memory; CL_DEVICE_LOCAL_MEM_SIZE is {}",
                                   bytes, device.local_memory));
}

/// OpenCL 1.2 has a driver refuse such a launch, and later versions have it take the required size.
void require_open_group_size(const opencl::Session& session, const cl::Kernel& kernel,
                             const cl::Device& device, const Launch& launch) {
  const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
  if (required[0] == 0) return;
  throw session.ending(
      Status::error,
      fmt::format(
          "kernel {} has reqd_work_group_size({}), so this driver needs that as the local size",
          launch.kernel, fmt::join(required, ", ")));
}

Bytes head_of(const Buffer& buffer, const Bytes& contents) {
  constexpr std::size_t page = 4096;
  return buffer.image ? contents
                      : Bytes(contents.data(), contents.data() + std::min(page, contents.size()));
}

const std::size_t* sizes_or_null(const std::vector<std::size_t>& sizes) {
  return sizes.empty() ? nullptr : sizes.data();
}

}  // namespace

Executor::Executor(opencl::Session& session, cl::Context context, cl::Device device,
                   DeviceFacts facts, BuiltPrograms* shared)
    : session_(session),
      device_(std::move(device)),
      facts_(std::move(facts)),
      context_(std::move(context)),
      shared_programs_(shared) {
  queue_ = session_.create("clCreateCommandQueue", [&](cl_int* error) {
    return cl::CommandQueue(context_, device_, CL_QUEUE_PROFILING_ENABLE, error);
  });
}

bool Executor::only_warned(const Program& program) const {
  return !program.is_spirv && program.units.empty() && has_option(program.options, "-Werror") &&
         cl::Program(context_, program.source).build(device_, (program.options + " -w").c_str()) ==
             CL_SUCCESS;
}

cl::Program Executor::built(const Program& program, const Plan& plan) {
  const bool unchecked = plan.unchecked;
  // Only from OpenCL C 2.0 on can a program have variables that outlive a launch. A launch that is
  // fit to be timed, and so repeated, reads none.
  const bool keeps_no_state =
      (plan.timed && unchecked) ||
      (!program.is_spirv && !program.source.empty() && requested_c_version(program.options) < 20);
  const bool is_shared = shared_programs_ != nullptr && keeps_no_state;
  constexpr std::size_t most_shared = 128;
  if (is_shared && shared_programs_->size() > most_shared) shared_programs_->clear();
  const std::string fingerprint = fingerprint_of({.programs = {program}});
  cl::Program& known = (is_shared ? *shared_programs_ : programs_)[fingerprint];
  if (known() == nullptr && caches_binaries_)
    known = cached_program(session_, context_, device_, fingerprint, program);
  if (known() != nullptr) return known;
  try {
    known = build_program(session_, context_, device_, program);
  } catch (opencl::CaseEnded& ended) {
    if (unchecked && !program.must_fail && ended.failure.status == Status::build_error &&
        only_warned(program)) {
      ended.failure.status = Status::error;
      ended.failure.detail =
          "a driver may warn of anything, and -Werror stops at it: " + ended.failure.detail;
    }
    if (!program.must_fail) excuse_build(ended.failure, program, facts_, unchecked);
    if (!program.must_fail || ended.failure.status != Status::build_error) throw;
    return known;
  }
  if (program.must_fail)
    throw session_.ending(Status::wrong, "an invalid program was built without an error");
  return known;
}

std::optional<std::size_t> Executor::build(const Plan& plan) {
  std::vector<cl::Program> programs;
  session_.enter(Phase::build);
  programs.reserve(plan.programs.size());
  for (const Program& program : plan.programs) programs.push_back(built(program, plan));

  kernels_.clear();
  exceeded_limits_.clear();
  std::optional<std::size_t> least;
  for (std::size_t step = 0; step < plan.steps.size(); ++step) {
    const auto* launch = std::get_if<Launch>(&plan.steps[step]);
    if (launch == nullptr) continue;
    session_.enter(Phase::build, launch->kernel);
    kernels_[step] = session_.create("clCreateKernel", [&](cl_int* error) {
      return cl::Kernel(programs.at(launch->program), launch->kernel.c_str(), error);
    });
    require_arguments(session_, kernels_[step], *launch);
    require_local_memory(session_,
                         kernels_[step].getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_),
                         *launch, facts_);
    if (launch->local.empty()) continue;
    const auto limit = session_.create("clGetKernelWorkGroupInfo", [&](cl_int* error) {
      return kernels_[step].getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_, error);
    });
    if (std::reduce(launch->local.begin(), launch->local.end(), std::size_t{1}, std::multiplies()) >
        limit) {
      exceeded_limits_[step] = limit;
      least = std::min(limit, least.value_or(limit));
    }
  }
  return least;
}

void Executor::cache_binaries() const {
  if (!caches_binaries_) return;
  for (const auto& [fingerprint, program] : programs_) cache_binary(session_, fingerprint, program);
}

void Executor::load(const Plan& plan) {
  plan_ = &plan;
  session_.enter(Phase::transfer);
  outputs_.buffers.resize(plan.buffers.size());
  // Oclgrind checks every access itself, but not against a sub-buffer's end.
  const std::size_t guard = facts_.simulator ? 0 : guard_bytes_on(facts_);
  const Stopwatch allocating;
  for (const Buffer& buffer : plan.buffers) {
    const auto address = reinterpret_cast<std::uint64_t>(
        memory_.emplace_back(session_, queue_, buffer, guard).svm());
    if (buffer.svm_address.value_or(0) == 0) continue;
    to_device_.push_back({*buffer.svm_address, address, buffer.bytes});
    from_device_.push_back({address, *buffer.svm_address, buffer.bytes});
  }
  transfer_ns_ += allocating.elapsed_ns();
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    const Buffer& buffer = plan.buffers[i];
    Bytes contents = initial_bytes(buffer);
    const Stopwatch writing;
    write(i, contents);
    transfer_ns_ += writing.elapsed_ns();
    if (buffer.reset) reset_contents_[i] = contents;
    if (buffer.output) poisoned_heads_[i] = head_of(buffer, contents);
    if (buffer.output) outputs_.buffers[i] = std::move(contents);
  }
  for (auto& [step, kernel] : kernels_) bind(kernel, std::get<Launch>(plan.steps[step]));
}

void Executor::write(std::size_t buffer, const Bytes& bytes) const {
  if (to_device_.empty()) return memory_[buffer].write(bytes);
  Bytes moved = bytes;
  relocate(moved, to_device_);
  memory_[buffer].write(moved);
}

void Executor::read(std::size_t buffer, Bytes& bytes) const {
  memory_[buffer].read(bytes);
  if (!from_device_.empty()) relocate(bytes, from_device_);
}

std::vector<std::string> Executor::parameter_types() const {
  std::vector<std::string> types;
  if (kernels_.empty()) return types;
  const cl::Kernel& kernel = kernels_.begin()->second;
  for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index)
    types.emplace_back(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index).c_str());
  return types;
}

void Executor::bind(cl::Kernel& kernel, const Launch& launch) {
  session_.enter(Phase::launch, launch.kernel);
  cl_uint index = 0;
  const auto set = [&](std::size_t bytes, const void* value) {
    session_.call("clSetKernelArg", [&] { return kernel.setArg(index++, bytes, value); });
  };
  const auto set_svm = [&](const void* pointer) {
    session_.require(opencl::newer_call<cl_int(cl_kernel, cl_uint, const void*)>(
        session_, "clSetKernelArgSVMPointer")(kernel(), index++, pointer));
  };
  const Overloaded visitor{
      [&](BufferId id) {
        memory(id).svm() != nullptr ? set_svm(memory(id).svm())
                                    : set(sizeof(cl_mem), &memory(id).object()());
      },
      [&](const BufferPart& part) {
        const DeviceMemory& whole = memory(part.buffer);
        if (whole.svm() != nullptr) return set_svm(whole.svm() + part.offset);
        set(sizeof(cl_mem),
            &sub_buffers_.emplace_back(whole.sub_buffer(part.offset, part.bytes))());
      },
      [&](Value value) {
        relocate(value.bytes, to_device_);
        set(value.bytes.size(), value.bytes.data());
      },
      [&](LocalMemory local) { set(local.bytes, nullptr); },
      [&](NullBuffer /*unused*/) { set(sizeof(cl_mem), nullptr); },
      [&](Sampler sampler) {
        samplers_.push_back(session_.create("clCreateSampler", [&](cl_int* error) {
          return cl::Sampler(context_, sampler.normalized ? CL_TRUE : CL_FALSE, sampler.addressing,
                             sampler.filter, error);
        }));
        set(sizeof(cl_sampler), &samplers_.back()());
      }};
  for (const Argument& argument : launch.arguments) std::visit(visitor, argument);
  if (to_device_.empty()) return;
  // The kernel may reach any of them through a pointer.
  std::vector<void*> blocks;
  for (const DeviceMemory& one : memory_) {
    if (one.svm_block() != nullptr) blocks.push_back(one.svm_block());
  }
  constexpr cl_uint svm_pointers = 0x11B6;
  session_.require(opencl::newer_call<cl_int(cl_kernel, cl_uint, std::size_t, const void*)>(
      session_, "clSetKernelExecInfo")(kernel(), svm_pointers, blocks.size() * sizeof(void*),
                                       blocks.data()));
}

/// The event is null for a library's call, which may be any number of commands.
cl::Event Executor::enqueue(std::size_t step) {
  cl::Event event;
  const Overloaded visitor{
      [&](const Launch& launch) {
        session_.announce("clEnqueueNDRangeKernel");
        const cl_int code = clEnqueueNDRangeKernel(
            queue_(), kernels_[step](), static_cast<cl_uint>(launch.global.size()),
            sizes_or_null(launch.offset), launch.global.data(), sizes_or_null(launch.local), 0,
            nullptr, &event());
        if (code != CL_SUCCESS && exceeded_limits_.contains(step)) {
          throw session_.ending(
              Status::skip,
              fmt::format("needs larger work-groups than CL_KERNEL_WORK_GROUP_SIZE, {}",
                          exceeded_limits_[step]));
        }
        if (code == CL_OUT_OF_RESOURCES && plan_->programs.at(launch.program).may_fail)
          throw session_.ending(Status::skip, "it needs more resources than the device has");
        if (code == CL_INVALID_WORK_GROUP_SIZE && launch.local.empty())
          require_open_group_size(session_, kernels_[step], device_, launch);
        session_.require(code);
      },
      [&](const FillBuffer& fill) {
        session_.call("clEnqueueFillBuffer", [&] {
          return clEnqueueFillBuffer(queue_(), memory(fill.buffer).object()(), fill.pattern.data(),
                                     fill.pattern.size(), 0, plan_->buffer(fill.buffer).bytes, 0,
                                     nullptr, &event());
        });
      },
      [&](const LibraryCall& call) {
        if (!peer_steps_.contains(step)) {
          std::vector<cl::Buffer> buffers;
          buffers.reserve(call.buffers.size());
          for (const BufferId id : call.buffers) buffers.push_back(memory(id).as_buffer());
          peer_steps_[step] = prepare_peer(call, session_, queue_, buffers);
        }
        peer_steps_[step]();
      }};
  std::visit(visitor, plan_->steps[step]);
  return event;
}

void Executor::launch_each() {
  for (std::size_t step = 0; step < plan_->steps.size(); ++step) {
    session_.enter(Phase::launch, workloads::kernel_of(plan_->steps[step]));
    const cl::Event event = enqueue(step);
    session_.finish(queue_, event);
  }
}

const Outputs& Executor::fetch() {
  session_.enter(Phase::transfer);
  for (std::size_t i = 0; i < memory_.size(); ++i) {
    if (auto damage = memory_[i].guard_damage()) {
      damage->buffer = i;
      damage->kernel = last_user(*plan_, BufferId{i});
      session_.enter(Phase::check, damage->kernel);
      opencl::CaseEnded ended = session_.ending(Status::wrong, damage->detail);
      ended.failure.mismatch = std::move(damage);
      throw ended;
    }
    const Stopwatch reading;
    if (plan_->buffers[i].output) read(i, outputs_.buffers[i]);
    transfer_ns_ += reading.elapsed_ns();
  }
  return outputs_;
}

void Executor::poison_outputs() {
  for (std::size_t i = 0; i < memory_.size(); ++i) {
    const Buffer& buffer = plan_->buffers[i];
    if (!buffer.output || buffer.reset) continue;
    outputs_.buffers[i] = Bytes();  // so that the host never holds two copies
    outputs_.buffers[i] = initial_bytes(buffer);
    write(i, outputs_.buffers[i]);
  }
}

Executor::Heads Executor::read_heads() const {
  Heads heads = poisoned_heads_;
  for (auto& [buffer, head] : heads) read(buffer, head);
  return heads;
}

protocol::PassTime Executor::timed_pass() {
  for (const auto& [buffer, head] : poisoned_heads_) {
    if (!reset_contents_.contains(buffer)) write(buffer, head);
  }
  for (const auto& [buffer, contents] : reset_contents_) write(buffer, contents);
  session_.finish(queue_, {});
  std::vector<cl::Event> events(plan_->steps.size());

  const double before_ns = alive_.elapsed_ns();
  const Stopwatch host;
  for (std::size_t step = 0; step < events.size(); ++step) events[step] = enqueue(step);
  session_.finish(queue_, events.back());
  protocol::PassTime sample{.host_ns = host.elapsed_ns()};

  for (const cl::Event& event : events) {
    cl_ulong start = 0;
    cl_ulong end = 0;
    if (event() == nullptr ||
        event.getProfilingInfo(CL_PROFILING_COMMAND_START, &start) != CL_SUCCESS ||
        event.getProfilingInfo(CL_PROFILING_COMMAND_END, &end) != CL_SUCCESS || end < start) {
      return {.host_ns = sample.host_ns};
    }
    event_clock_.note(start, before_ns, alive_.elapsed_ns());
    if (!event_clock_.counts_nanoseconds()) return {.host_ns = sample.host_ns};
    sample.event_ns += static_cast<double>(end - start);
  }
  return sample;
}

}  // namespace clbench::worker
