#include "workloads/probes/api/timed_calls.hpp"

#include <fmt/format.h>
#include <map>

#include "workloads/probes/api/fixture.hpp"

namespace clbench::workloads {
namespace {

/// From a process that has not loaded the driver to its first queue.
TimedCalls first_call(const std::function<ProbeContext()>& open) {
  struct Opened {
    ProbeContext probe;
    probes::Fixture fixture{probe};
    cl::CommandQueue queue = fixture.queue(probe.device);
  };
  const auto opened = std::make_shared<std::optional<Opened>>();
  return {[=] { opened->emplace(Opened{open()}); },
          [=] {
            const auto& [probe, fixture, queue] = opened->value();
            probes::require_round_trip(probe.session, queue, fixture.buffer(1));
          }};
}

template <class Make>
auto with_memory(Make* make, probes::HostMemory memory) {
  return [=](const ProbeContext& probe, std::size_t bytes) { return make(probe, bytes, memory); };
}

}  // namespace

TimedCalls timed_calls(const ApiProbe& probe, const std::function<ProbeContext()>& open) {
  using namespace probes;
  using Maker = std::function<TimedCalls(const ProbeContext&, std::size_t)>;
  if (probe.name == "first-call") return first_call(open);
  std::map<std::string, Maker> makers{{"launch/latency", launches},
                                      {"launch/rate", launches},
                                      {"set-argument", argument_settings},
                                      {"binary", binary_loading},
                                      {"create/buffer", buffer_creations},
                                      {"create/queue", queue_creations},
                                      {"create/context", context_creations},
                                      {"event-chain", event_chain},
                                      {"callback", event_callbacks},
                                      {"copy", copies},
                                      {"fill", fills}};
  for (const auto& [kind, memory] :
       {std::pair{"pageable", HostMemory::pageable}, {"pinned", HostMemory::pinned}}) {
    makers[std::string("read/") + kind] = with_memory(reads, memory);
    makers[std::string("write/") + kind] = with_memory(writes, memory);
    makers[std::string("map/") + kind] = with_memory(mappings, memory);
  }
  return makers.at(probe.name)(
      open(), std::max<std::size_t>(1, static_cast<std::size_t>(probe.work.items)));
}

namespace probes {

void require_equal(opencl::Session& session, const char* what, std::size_t got,
                   std::size_t expected) {
  if (got != expected)
    throw session.ending(Status::wrong,
                         fmt::format("{}: got {}, expected {}", what, got, expected));
}

void require_round_trip(opencl::Session& session, const cl::CommandQueue& queue,
                        const cl::Buffer& buffer) {
  cl_uint word = the_answer;
  session.call("clEnqueueWriteBuffer",
               [&] { return queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof word, &word); });
  word = 0;
  session.call("clEnqueueReadBuffer",
               [&] { return queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof word, &word); });
  require_equal(session, "a word that was written and read", word, the_answer);
}

}  // namespace probes
}  // namespace clbench::workloads
