#include "harness/run/worker/device_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "opencl/newer_calls.hpp"

namespace clbench::worker {

namespace {

constexpr std::array<std::size_t, 3> image_origin{};

}  // namespace

DeviceMemory::DeviceMemory(opencl::Session& session, cl::CommandQueue queue, const Buffer& buffer,
                           std::size_t guard)
    : session_(&session),
      queue_(std::move(queue)),
      name_(buffer.name),
      bytes_(buffer.bytes),
      guard_(buffer.image ? 0 : guard) {
  const auto context = queue_.getInfo<CL_QUEUE_CONTEXT>();
  if (buffer.image) {
    make_image(context, *buffer.image);
    return;
  }
  if (buffer.svm_address) {
    make_svm(context);
  } else {
    object_ = whole_ = session.create("clCreateBuffer", [&](cl_int* error) {
      return cl::Buffer(context, CL_MEM_READ_WRITE, bytes_ + 2 * guard_, nullptr, error);
    });
  }
  if (guard_ == 0) return;
  const Bytes zone(guard_, guard_byte);
  write_at(0, zone);
  write_at(guard_ + bytes_, zone);
  if (!svm_) object_ = sub_buffer(0, bytes_);
}

cl::Buffer DeviceMemory::sub_buffer(std::size_t offset, std::size_t bytes) const {
  const cl_buffer_region region{guard_ + offset, bytes};
  return session_->create("clCreateSubBuffer", [&](cl_int* error) {
    return cl::Buffer(clCreateSubBuffer(whole_(), CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                        &region, error));
  });
}

void DeviceMemory::make_svm(const cl::Context& context) {
  auto* release = opencl::newer_call<void(cl_context, void*)>(*session_, "clSVMFree");
  void* block = opencl::newer_call<void*(cl_context, cl_bitfield, std::size_t, cl_uint)>(
      *session_, "clSVMAlloc")(context(), CL_MEM_READ_WRITE, bytes_ + 2 * guard_, 0);
  session_->require(block == nullptr ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS);
  svm_.reset(static_cast<std::uint8_t*>(block),
             [context, release](void* own) { release(context(), own); });
}

void DeviceMemory::copy_svm(void* to, const void* from, std::size_t bytes) const {
  using Copy = cl_int(cl_command_queue, cl_bool, void*, const void*, std::size_t, cl_uint,
                      const cl_event*, cl_event*);
  session_->require(opencl::newer_call<Copy>(*session_, "clEnqueueSVMMemcpy")(
      queue_(), CL_TRUE, to, from, bytes, 0, nullptr, nullptr));
}

void DeviceMemory::make_image(const cl::Context& context, const ImageShape& shape) {
  std::vector<cl::ImageFormat> formats;
  session_->call("clGetSupportedImageFormats", [&] {
    return context.getSupportedImageFormats(CL_MEM_READ_WRITE,
                                            static_cast<cl_mem_object_type>(shape.kind), &formats);
  });
  if (std::ranges::none_of(formats, [&](const cl::ImageFormat& format) {
        return format.image_channel_order == shape.channel_order &&
               format.image_channel_data_type == shape.channel_type;
      })) {
    throw session_->ending(Status::skip,
                           fmt::format("needs images of channel order {:#x} and type {:#x}",
                                       shape.channel_order, shape.channel_type));
  }
  image_size_ = {shape.width, shape.height, shape.depth};
  if (shape.kind == ImageKind::one_d_buffer) {
    whole_ = session_->create("clCreateBuffer", [&](cl_int* error) {
      return cl::Buffer(context, CL_MEM_READ_WRITE, bytes_, nullptr, error);
    });
  }
  const cl_image_format format{shape.channel_order, shape.channel_type};
  cl_image_desc description{static_cast<cl_mem_object_type>(shape.kind), shape.width};
  if (shape.kind == ImageKind::one_d_array) description.image_array_size = shape.height;
  if (shape.kind == ImageKind::two_d_array) description.image_array_size = shape.depth;
  if (shape.kind == ImageKind::three_d) description.image_depth = shape.depth;
  if (shape.kind < ImageKind::one_d) description.image_height = shape.height;
  description.buffer = whole_();
  image_ = session_->create("clCreateImage", [&](cl_int* error) {
    // OpenCL 1.1 has only this call.
    if (shape.kind == ImageKind::two_d)
      return cl::Memory(cl::Image2D(context, CL_MEM_READ_WRITE,
                                    {shape.channel_order, shape.channel_type}, shape.width,
                                    shape.height, 0, nullptr, error));
    return cl::Memory(
        clCreateImage(context(), CL_MEM_READ_WRITE, &format, &description, nullptr, error), false);
  });
  object_ = image_;
}

void DeviceMemory::write_at(std::size_t offset, const Bytes& bytes) const {
  if (svm_) return copy_svm(svm_.get() + offset, bytes.data(), bytes.size());
  session_->call("clEnqueueWriteBuffer", [&] {
    return queue_.enqueueWriteBuffer(whole_, CL_TRUE, offset, bytes.size(), bytes.data());
  });
}

void DeviceMemory::read_at(std::size_t offset, Bytes& bytes) const {
  if (svm_) return copy_svm(bytes.data(), svm_.get() + offset, bytes.size());
  session_->call("clEnqueueReadBuffer", [&] {
    return queue_.enqueueReadBuffer(whole_, CL_TRUE, offset, bytes.size(), bytes.data());
  });
}

void DeviceMemory::write(const Bytes& bytes) const {
  if (image_() == nullptr) return write_at(guard_, bytes);
  session_->call("clEnqueueWriteImage", [&] {
    return clEnqueueWriteImage(queue_(), image_(), CL_TRUE, image_origin.data(), image_size_.data(),
                               0, 0, bytes.data(), 0, nullptr, nullptr);
  });
}

void DeviceMemory::read(Bytes& bytes) const {
  if (image_() == nullptr) return read_at(guard_, bytes);
  session_->call("clEnqueueReadImage", [&] {
    return clEnqueueReadImage(queue_(), image_(), CL_TRUE, image_origin.data(), image_size_.data(),
                              0, 0, bytes.data(), 0, nullptr, nullptr);
  });
}

std::optional<Mismatch> DeviceMemory::guard_damage() const {
  if (guard_ == 0) return std::nullopt;
  for (const WrongKind kind : {WrongKind::guard_before, WrongKind::guard_after}) {
    const bool before = kind == WrongKind::guard_before;
    Bytes zone(guard_);
    read_at(before ? 0 : guard_ + bytes_, zone);
    const auto damaged = [](std::uint8_t byte) { return byte != guard_byte; };
    const auto first = std::ranges::find_if(zone, damaged);
    if (first == zone.end()) continue;
    const auto index = static_cast<std::size_t>(first - zone.begin());
    const auto count = static_cast<std::size_t>(std::ranges::count_if(zone, damaged));
    return Mismatch{
        .kind = kind,
        .type = "uchar",
        .count = count,
        .total = guard_,
        .first = {{.index = index, .got = {*first}, .expected = {guard_byte}}},
        .detail = fmt::format(
            "{} of the guard zone's bytes {} {} were overwritten; the first is at "
            "byte {} of the {}-byte buffer: got {:#04x}, expected {:#04x}",
            count, before ? "before" : "after", name_,
            before ? -static_cast<long>(guard_ - index) : static_cast<long>(bytes_ + index), bytes_,
            *first, guard_byte)};
  }
  return std::nullopt;
}

}  // namespace clbench::worker
