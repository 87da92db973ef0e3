#pragma once

#include "opencl/session.hpp"
#include "plans/plan.hpp"

namespace clbench::worker {

/// One of a plan's buffers or images on the device. A guarded buffer is a sub-buffer, whose parent
/// holds a guard zone on each side of it.
class DeviceMemory {
 public:
  DeviceMemory(opencl::Session& session, cl::CommandQueue queue, const Buffer& buffer,
               std::size_t guard);

  /// What a kernel is given.
  const cl::Memory& object() const { return object_; }
  cl::Buffer as_buffer() const { return cl::Buffer(object_(), true); }

  /// These wait for the transfer. `bytes` is the whole of an image, or a buffer's start.
  void write(const Bytes& bytes) const;
  void read(Bytes& bytes) const;

  /// The writes to a guard zone, if any. The caller knows the buffer's index and its writer.
  std::optional<Mismatch> guard_damage() const;

 private:
  void make_image(const cl::Context& context, const ImageShape& shape);
  void write_at(std::size_t offset, const Bytes& bytes) const;
  void read_at(std::size_t offset, Bytes& bytes) const;

  opencl::Session* session_;
  cl::CommandQueue queue_;
  std::string name_;
  std::size_t bytes_;
  std::size_t guard_;
  cl::array<cl::size_type, 3> image_size_{};
  cl::Buffer whole_;
  cl::Image2D image_;
  cl::Memory object_;
};

}  // namespace clbench::worker
