#include "harness/worker/device_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clbench::worker {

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
  whole_ = session.create("clCreateBuffer", [&](cl_int* error) {
    return cl::Buffer(context, CL_MEM_READ_WRITE, bytes_ + 2 * guard_, nullptr, error);
  });
  object_ = whole_;
  if (guard_ == 0) return;

  const Bytes zone(guard_, guard_byte);
  write_at(0, zone);
  write_at(guard_ + bytes_, zone);
  const cl_buffer_region region{guard_, bytes_};
  object_ = session.create("clCreateSubBuffer", [&](cl_int* error) {
    return whole_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, error);
  });
}

void DeviceMemory::make_image(const cl::Context& context, const ImageShape& shape) {
  std::vector<cl::ImageFormat> formats;
  session_->call("clGetSupportedImageFormats", [&] {
    return context.getSupportedImageFormats(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, &formats);
  });
  if (std::ranges::none_of(formats, [&](const cl::ImageFormat& format) {
        return format.image_channel_order == shape.channel_order &&
               format.image_channel_data_type == shape.channel_type;
      })) {
    throw session_->ending(Status::skip,
                           fmt::format("needs images of channel order {:#x} and type {:#x}",
                                       shape.channel_order, shape.channel_type));
  }
  image_size_ = {shape.width, shape.height, 1};
  image_ = session_->create("clCreateImage", [&](cl_int* error) {
    return cl::Image2D(context, CL_MEM_READ_WRITE, {shape.channel_order, shape.channel_type},
                       shape.width, shape.height, 0, nullptr, error);
  });
  object_ = image_;
}

void DeviceMemory::write_at(std::size_t offset, const Bytes& bytes) const {
  session_->call("clEnqueueWriteBuffer", [&] {
    return queue_.enqueueWriteBuffer(whole_, CL_TRUE, offset, bytes.size(), bytes.data());
  });
}

void DeviceMemory::read_at(std::size_t offset, Bytes& bytes) const {
  session_->call("clEnqueueReadBuffer", [&] {
    return queue_.enqueueReadBuffer(whole_, CL_TRUE, offset, bytes.size(), bytes.data());
  });
}

void DeviceMemory::write(const Bytes& bytes) const {
  if (image_() == nullptr) return write_at(guard_, bytes);
  session_->call("clEnqueueWriteImage", [&] {
    return queue_.enqueueWriteImage(image_, CL_TRUE, {0, 0, 0}, image_size_, 0, 0, bytes.data());
  });
}

void DeviceMemory::read(Bytes& bytes) const {
  if (image_() == nullptr) return read_at(guard_, bytes);
  session_->call("clEnqueueReadImage", [&] {
    return queue_.enqueueReadImage(image_, CL_TRUE, {0, 0, 0}, image_size_, 0, 0, bytes.data());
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
