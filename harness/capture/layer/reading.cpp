#include "harness/capture/layer/reading.hpp"

#include "harness/capture/layer/waiting.hpp"

namespace clbench::layer {
namespace {

struct Command {
  cl_command_queue queue;
  cl_uint count;
  const cl_event* after;
  cl_event* event;
};

/// Memory that the host may not read can still be copied.
cl_int read_through_copy(const Command& command, const Origin& origin, const Buffer& buffer,
                         const std::size_t* region, void* into) {
  const cl_icd_dispatch& cl = below();
  const std::size_t corner[3] = {};
  cl_int code = CL_SUCCESS;
  cl_mem copy =
      cl.clCreateBuffer(asked<cl_context>(cl.clGetMemObjectInfo, origin.memory, CL_MEM_CONTEXT),
                        CL_MEM_READ_WRITE, buffer.bytes, nullptr, &code);
  if (code != CL_SUCCESS) return code;
  cl_event copied = nullptr;
  code = buffer.image
             ? cl.clEnqueueCopyImageToBuffer(command.queue, origin.memory, copy, corner, region, 0,
                                             command.count, command.after, &copied)
             : cl.clEnqueueCopyBuffer(command.queue, origin.memory, copy, origin.offset, 0,
                                      buffer.bytes, command.count, command.after, &copied);
  if (code == CL_SUCCESS) {
    code = cl.clEnqueueReadBuffer(command.queue, copy, CL_FALSE, 0, buffer.bytes, into, 1, &copied,
                                  command.event);
    cl.clReleaseEvent(copied);
  }
  cl.clReleaseMemObject(copy);
  return code;
}

cl_int enqueue_read(const Command& command, const Origin& origin, const Buffer& buffer,
                    void* into) {
  const cl_icd_dispatch& cl = below();
  if (origin.svm != nullptr)
    return cl.clEnqueueSVMMemcpy(command.queue, CL_FALSE, into, origin.svm, buffer.bytes,
                                 command.count, command.after, command.event);
  const ImageShape image = buffer.image.value_or(ImageShape{});
  const std::size_t corner[3] = {};
  const std::size_t region[3] = {image.width, image.height, image.depth};
  if ((asked<cl_mem_flags>(cl.clGetMemObjectInfo, origin.memory, CL_MEM_FLAGS) &
       (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0)
    return read_through_copy(command, origin, buffer, region, into);
  return buffer.image
             ? cl.clEnqueueReadImage(command.queue, origin.memory, CL_FALSE, corner, region, 0, 0,
                                     into, command.count, command.after, command.event)
             : cl.clEnqueueReadBuffer(command.queue, origin.memory, CL_FALSE, origin.offset,
                                      buffer.bytes, into, command.count, command.after,
                                      command.event);
}

}  // namespace

Reading::Reading(cl_command_queue queue, const LaunchPlan& launch,
                 std::span<const cl_event> after) {
  // All that can throw comes before the driver has any of it.
  events_.reserve(launch.origins.size());
  std::vector<std::size_t> sizes;
  sizes.reserve(launch.plan.buffers.size());
  for (const Buffer& buffer : launch.plan.buffers) sizes.push_back(buffer.bytes);
  blocks_ = process().spare_memory.take(sizes);
  for (std::size_t i = 0; i < launch.origins.size() && refusal_ == CL_SUCCESS; ++i) {
    cl_event event = nullptr;
    refusal_ = enqueue_read(
        {queue, static_cast<cl_uint>(after.size()), after.empty() ? nullptr : after.data(), &event},
        launch.origins[i], launch.plan.buffers[i], blocks_[i].memory.get());
    if (refusal_ == CL_SUCCESS) events_.push_back(event);
  }
  below().clFlush(queue);
}

Reading::~Reading() {
  if (progress_of(events_) == CL_COMPLETE) {
    process().spare_memory.keep(std::move(blocks_));
  } else {
    // NOLINTNEXTLINE(bugprone-unused-return-value): the driver may yet write there.
    for (HostBlock& block : blocks_) block.memory.release();
  }
  for (cl_event event : events_) below().clReleaseEvent(event);
}

cl_int Reading::progress() const {
  const cl_int state = progress_of(events_);
  return state == CL_COMPLETE ? refusal_ : state;
}

std::vector<Snapshot> Reading::snapshots() const {
  std::vector<Snapshot> snapshots;
  for (const auto& [memory, bytes] : blocks_)
    snapshots.push_back(snapshot_of({memory.get(), bytes}, [](const std::string& digest) {
      return process().spool.has_chunk(digest);
    }));
  return snapshots;
}

}  // namespace clbench::layer
