#pragma once

#include <vector>

#include "workloads/probes/api/api_probes.hpp"

namespace clbench::workloads::probes {

/// What a kernel called `answer` must write to its one argument.
inline constexpr cl_uint the_answer = 42;
inline constexpr const char* answer_source = "kernel void answer(global uint* out) { *out = 42; }";

using ContextCallback = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);

/// A context, and the announced and checked calls on it that probes share.
class Fixture {
 public:
  explicit Fixture(const ProbeContext& probe, ContextCallback callback = nullptr,
                   void* data = nullptr);
  Fixture(const ProbeContext& probe, const std::vector<cl::Device>& devices,
          ContextCallback callback = nullptr, void* data = nullptr);

  const cl::Context& context() const { return context_; }

  cl::CommandQueue queue(const cl::Device& device,
                         cl_command_queue_properties properties = 0) const;
  /// A buffer of `count` zeros.
  cl::Buffer buffer(std::size_t count) const;
  std::vector<cl_uint> read(const cl::CommandQueue& queue, const cl::Buffer& buffer,
                            std::size_t count, const std::vector<cl::Event>& after = {}) const;

  cl::Program program(const std::string& source) const;
  /// Built for the probe's device.
  cl::Program build(const std::string& source, const std::string& options = {}) const;
  /// The kernel, with `out` as its first argument.
  cl::Kernel kernel(const cl::Program& program, const char* name, const cl::Buffer& out) const;
  /// Launches the kernel, and waits for it.
  cl::Event run(const cl::CommandQueue& queue, const cl::Kernel& kernel, const cl::NDRange& global,
                const cl::NDRange& local) const;
  /// Ends the case unless the program's kernel `answer` gives the answer on `device`.
  void require_answer(const cl::Program& program, const cl::Device& device) const;

  /// Releases the context now, and says so.
  void release();

 private:
  void enter_build() const;

  opencl::Session& session_;
  cl::Device device_;
  bool compiler_;
  cl::Context context_;
};

/// A query of `object`, announced as `call` and checked.
template <class T, class Object>
T query(opencl::Session& session, const char* call, const Object& object, cl_uint name) {
  T value{};
  session.call(call, [&] { return object.getInfo(name, &value); });
  return value;
}

}  // namespace clbench::workloads::probes
