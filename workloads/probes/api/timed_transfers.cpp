// Each pass leaves a mark of its own where it can, and each check takes away what it has found, so
// a driver cannot pass by moving the data only once.

#include <algorithm>
#include <numeric>

#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/timed_calls.hpp"

namespace clbench::workloads::probes {
namespace {

/// A buffer and host memory of one size. Both start with each word holding its index.
struct Transfer {
  Transfer(const ProbeContext& probe, std::size_t bytes, HostMemory host_kind,
           HostMemory device_kind = HostMemory::pageable)
      : session(probe.session),
        fixture(probe),
        queue(fixture.queue(probe.device)),
        // The simulator is not timed, and would take minutes.
        words((probe.facts.simulator ? std::min<std::size_t>(bytes, 4096) : bytes) /
              sizeof(cl_uint)),
        buffer(new_buffer(device_kind)) {
    if (host_kind == HostMemory::pinned) {
      host = map(pinned = new_buffer(host_kind));
    } else {
      pageable.resize(words);
      host = pageable;
    }
    std::iota(host.begin(), host.end(), 0);
    write(buffer);
  }

  ~Transfer() {
    if (pinned() == nullptr) return;
    queue.enqueueUnmapMemObject(pinned, host.data());
    queue.finish();
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  std::size_t bytes() const { return words * sizeof(cl_uint); }

  cl::Buffer new_buffer(HostMemory kind) const {
    session.enter(Phase::transfer);
    const cl_mem_flags flags = kind == HostMemory::pinned ? CL_MEM_ALLOC_HOST_PTR : 0;
    return session.create("clCreateBuffer", [&](cl_int* error) {
      return cl::Buffer(fixture.context(), CL_MEM_READ_WRITE | flags, bytes(), nullptr, error);
    });
  }

  std::span<cl_uint> map(const cl::Buffer& which) const {
    return {static_cast<cl_uint*>(session.create("clEnqueueMapBuffer",
                                                 [&](cl_int* error) {
                                                   return queue.enqueueMapBuffer(
                                                       which, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                                       0, bytes(), nullptr, nullptr, error);
                                                 })),
            words};
  }

  /// A blocking write may return before the device has the data.
  void write(const cl::Buffer& to) {
    session.call("clEnqueueWriteBuffer",
                 [&] { return queue.enqueueWriteBuffer(to, CL_TRUE, 0, bytes(), host.data()); });
    finish();
  }

  void read(const cl::Buffer& from) {
    session.call("clEnqueueReadBuffer",
                 [&] { return queue.enqueueReadBuffer(from, CL_TRUE, 0, bytes(), host.data()); });
  }

  void finish() { session.finish(queue, {}); }

  /// Of the host's words, where `right` gives each from its index.
  template <class Right>
  void require(Right right) {
    for (std::size_t i = 0; i < words; ++i) {
      if (host[i] != right(i)) require_equal(session, "a word that was moved", host[i], right(i));
    }
  }

  void require_marked(cl_uint last) {
    require([&](std::size_t i) { return i + 1 == words ? last : static_cast<cl_uint>(i); });
  }
  cl_uint unmarked() const { return static_cast<cl_uint>(words - 1); }
  void spoil_host() { std::ranges::fill(host, ~cl_uint{}); }

  opencl::Session& session;
  Fixture fixture;
  cl::CommandQueue queue;
  std::size_t words;
  cl::Buffer pinned;
  std::vector<cl_uint> pageable;
  cl::Buffer buffer;
  std::span<cl_uint> host;
  cl_uint mark = 0;
};

}  // namespace

TimedCalls reads(const ProbeContext& probe, std::size_t bytes, HostMemory memory) {
  const auto on = std::make_shared<Transfer>(probe, bytes, memory);
  on->spoil_host();
  return {[=] {
            on->host.back() = ~cl_uint{};
            on->read(on->buffer);
            require_equal(on->session, "the last word read", on->host.back(), on->unmarked());
          },
          [=] {
            on->require_marked(on->unmarked());
            on->spoil_host();
          }};
}

TimedCalls writes(const ProbeContext& probe, std::size_t bytes, HostMemory memory) {
  const auto on = std::make_shared<Transfer>(probe, bytes, memory);
  return {[=] {
            on->host.back() = ++on->mark;
            on->write(on->buffer);
          },
          [=] {
            on->spoil_host();
            on->read(on->buffer);
            on->require_marked(on->mark);
          }};
}

TimedCalls mappings(const ProbeContext& probe, std::size_t bytes, HostMemory memory) {
  const auto on = std::make_shared<Transfer>(probe, bytes, HostMemory::pageable, memory);
  on->mark = on->unmarked();
  return {[=] {
            const std::span<cl_uint> mapped = on->map(on->buffer);
            require_equal(on->session, "the last word mapped", mapped.back(), on->mark);
            mapped.back() = ++on->mark;
            on->session.call("clEnqueueUnmapMemObject", [&] {
              return on->queue.enqueueUnmapMemObject(on->buffer, mapped.data());
            });
            on->finish();
          },
          [=] {
            on->spoil_host();
            on->read(on->buffer);
            on->require_marked(on->mark);
          }};
}

TimedCalls copies(const ProbeContext& probe, std::size_t bytes) {
  const auto on = std::make_shared<Transfer>(probe, bytes, HostMemory::pageable);
  const cl::Buffer copy = on->new_buffer(HostMemory::pageable);
  const auto spoil_copy = [=] {
    on->spoil_host();
    on->write(copy);
  };
  spoil_copy();
  return {[=] {
            on->session.call("clEnqueueCopyBuffer", [&] {
              return on->queue.enqueueCopyBuffer(on->buffer, copy, 0, 0, on->bytes());
            });
            on->finish();
          },
          [=] {
            on->read(copy);
            on->require_marked(on->unmarked());
            spoil_copy();
          }};
}

TimedCalls fills(const ProbeContext& probe, std::size_t bytes) {
  const auto on = std::make_shared<Transfer>(probe, bytes, HostMemory::pageable);
  return {[=] {
            on->session.call("clEnqueueFillBuffer", [&] {
              return on->queue.enqueueFillBuffer(on->buffer, ++on->mark, 0, on->bytes());
            });
            on->finish();
          },
          [=] {
            on->read(on->buffer);
            on->require([&](std::size_t) { return on->mark; });
          }};
}

}  // namespace clbench::workloads::probes
