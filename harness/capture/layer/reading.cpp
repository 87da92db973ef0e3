#include "harness/capture/layer/reading.hpp"

#include <algorithm>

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
  // The program may have meant to flush the queues of those commands later.
  for (cl_event event : after) {
    if (auto* other =
            asked<cl_command_queue>(below().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE))
      below().clFlush(other);
  }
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

std::optional<std::uint64_t> estimate_stored_bytes(cl_command_queue queue, const LaunchPlan& launch,
                                                   std::span<const cl_event> after) {
  constexpr std::size_t most_probes = 8;
  LaunchPlan probes;
  std::vector<double> weights;  // Each probe stands for this many times its own size.
  for (std::size_t i = 0; i < launch.origins.size(); ++i) {
    const Buffer& buffer = launch.plan.buffers[i];
    if (buffer.image) {
      // An image is judged by its first rows, which begin with its first chunk.
      ImageShape rows = *buffer.image;
      const std::size_t row_bytes = buffer.bytes / rows.height / rows.depth;
      rows.height = std::min(rows.height, std::max<std::size_t>(1, chunk_bytes / row_bytes));
      rows.depth = 1;
      probes.plan.add({.bytes = row_bytes * rows.height, .image = rows});
      probes.origins.push_back(launch.origins[i]);
      weights.push_back(static_cast<double>(buffer.bytes) /
                        static_cast<double>(row_bytes * rows.height));
      continue;
    }
    const std::size_t chunks = std::max<std::size_t>(1, buffer.bytes / chunk_bytes);
    const std::size_t count = std::min(most_probes, chunks);
    for (std::size_t probe = 0; probe < count; ++probe) {
      const std::size_t offset = (2 * probe + 1) * chunks / (2 * count) * chunk_bytes;
      Origin origin = launch.origins[i];
      origin.offset += offset;
      if (origin.svm != nullptr) origin.svm = static_cast<const char*>(origin.svm) + offset;
      probes.plan.add({.bytes = std::min(chunk_bytes, buffer.bytes)});
      probes.origins.push_back(origin);
      weights.push_back(static_cast<double>(chunks) / static_cast<double>(count));
    }
  }
  const Reading reading(queue, probes, after);
  if (!wait_if_safe(reading.events()) || reading.progress() != CL_COMPLETE) return std::nullopt;
  const std::vector<Snapshot> snapshots = reading.snapshots();
  double bytes = 0;
  for (std::size_t i = 0; i < snapshots.size(); ++i) {
    // A chunk that occurs twice among so few is likely to fill its buffer, and is stored once.
    if (std::ranges::count(snapshots, snapshots[i]) == 1)
      bytes += weights[i] * static_cast<double>(recording::stored_bytes({snapshots[i]}));
  }
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace clbench::layer
