#pragma once

#include <memory>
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
  cl::Buffer sub_buffer(std::size_t offset, std::size_t bytes) const;
  /// In place of all those, for SVM; else null.
  std::uint8_t* svm() const { return svm_ ? svm_.get() + guard_ : nullptr; }
  void* svm_block() const { return svm_.get(); }

  /// These wait for the transfer. `bytes` is the whole of an image, or a buffer's start.
  void write(const Bytes& bytes) const;
  void read(Bytes& bytes) const;

  /// The writes to a guard zone, if any. The caller knows the buffer's index and its writer.
  std::optional<Mismatch> guard_damage() const;

 private:
  void make_image(const cl::Context& context, const ImageShape& shape);
  void make_svm(const cl::Context& context);
  void copy_svm(void* to, const void* from, std::size_t bytes) const;
  void write_at(std::size_t offset, const Bytes& bytes) const;
  void read_at(std::size_t offset, Bytes& bytes) const;

  opencl::Session* session_;
  cl::CommandQueue queue_;
  std::string name_;
  std::size_t bytes_;
  std::size_t guard_;
  cl::array<cl::size_type, 3> image_size_{};
  cl::Buffer whole_;
  cl::Memory image_;
  std::shared_ptr<std::uint8_t> svm_;
  cl::Memory object_;
};

}  // namespace clbench::worker
