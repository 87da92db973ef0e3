// Making and releasing objects, and events. Only user events and markers are used, so that no
// launch or transfer is in these times.

#include <atomic>
#include <thread>

#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/timed_calls.hpp"

namespace clbench::workloads::probes {
namespace {

struct Workplace {
  explicit Workplace(const ProbeContext& on)
      : probe(on), fixture(on), queue(fixture.queue(on.device)) {}

  cl::UserEvent gate() const {
    return probe.session.create("clCreateUserEvent", [&](cl_int* error) {
      return cl::UserEvent(fixture.context(), error);
    });
  }

  void open(cl::UserEvent& event) const {
    probe.session.call("clSetUserEventStatus", [&] { return event.setStatus(CL_COMPLETE); });
  }

  cl::Event marker_after(const cl::Event& before) const {
    if (probe.facts.opencl_version < 12)
      throw probe.session.ending(Status::skip, "needs OpenCL 1.2");
    cl::Event marker;
    probe.session.call("clEnqueueMarkerWithWaitList", [&] {
      return clEnqueueMarkerWithWaitList(queue(), 1, &before(), &marker());
    });
    return marker;
  }

  bool is_complete(const cl::Event& event) const {
    return query<cl_int>(probe.session, "clGetEventInfo", event,
                         CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE;
  }

  ProbeContext probe;
  Fixture fixture;
  cl::CommandQueue queue;
};

/// Each new object takes the place of the one before, which is released. `check` gets the last.
template <class Make, class Check>
TimedCalls creations(const ProbeContext& probe, std::size_t count, Make make, Check check) {
  const auto place = std::make_shared<Workplace>(probe);
  const auto last = std::make_shared<decltype(make(*place))>();
  return {[=] {
            for (std::size_t i = 0; i < count; ++i) *last = make(*place);
          },
          [=] { check(*place, *last); }};
}

}  // namespace

TimedCalls buffer_creations(const ProbeContext& probe, std::size_t count) {
  return creations(
      probe, count,
      [](const Workplace& at) {
        return at.probe.session.create("clCreateBuffer", [&](cl_int* error) {
          return cl::Buffer(at.fixture.context(), CL_MEM_READ_WRITE, 4096, nullptr, error);
        });
      },
      [](const Workplace& at, const cl::Buffer& buffer) {
        require_round_trip(at.probe.session, at.queue, buffer);
      });
}

TimedCalls queue_creations(const ProbeContext& probe, std::size_t count) {
  return creations(
      probe, count, [](const Workplace& at) { return at.fixture.queue(at.probe.device); },
      [](const Workplace& at, const cl::CommandQueue& queue) {
        require_round_trip(at.probe.session, queue, at.fixture.buffer(1));
      });
}

TimedCalls context_creations(const ProbeContext& probe, std::size_t count) {
  return creations(
      probe, count, [](const Workplace& at) { return std::make_shared<Fixture>(at.probe); },
      [](const Workplace& at, const std::shared_ptr<Fixture>& made) {
        require_round_trip(at.probe.session, made->queue(at.probe.device), made->buffer(1));
      });
}

TimedCalls event_chain(const ProbeContext& probe, std::size_t count) {
  const auto place = std::make_shared<Workplace>(probe);
  const auto chain = std::make_shared<std::vector<cl::Event>>();
  return {[=] {
            opencl::Session& session = place->probe.session;
            cl::UserEvent gate = place->gate();
            *chain = {gate};
            for (std::size_t i = 0; i < count; ++i)
              chain->push_back(place->marker_after(chain->back()));
            const bool ran_early = place->is_complete(chain->back());
            place->open(gate);
            if (ran_early)
              throw session.ending(Status::wrong,
                                   "a marker was complete before the event that it waits for");
            session.finish(place->queue, chain->back());
          },
          [=] {
            const auto complete = std::ranges::count_if(
                *chain, [&](const cl::Event& event) { return place->is_complete(event); });
            require_equal(place->probe.session, "complete events", complete, chain->size());
          }};
}

TimedCalls event_callbacks(const ProbeContext& probe, std::size_t count) {
  const auto place = std::make_shared<Workplace>(probe);
  const auto asked = std::make_shared<std::size_t>();
  const auto calls = std::make_shared<std::atomic<std::size_t>>();
  const auto note = [](cl_event, cl_int, void* tally) {
    ++*static_cast<std::atomic<std::size_t>*>(tally);
  };
  return {[=] {
            opencl::Session& session = place->probe.session;
            cl::UserEvent gate = place->gate();
            for (std::size_t i = 0; i < count; ++i) {
              cl::Event marker = place->marker_after(gate);
              session.call("clSetEventCallback",
                           [&] { return marker.setCallback(CL_COMPLETE, note, calls.get()); });
            }
            const std::size_t so_far = *calls;
            place->open(gate);
            require_equal(session, "callbacks before their events were complete", so_far - *asked,
                          0);
            session.finish(place->queue, {});
            // A callback may come after its command's end. One that never does is a hang.
            for (*asked += count; *calls < *asked;) std::this_thread::yield();
          },
          [=] { require_equal(place->probe.session, "callbacks", *calls, *asked); }};
}

}  // namespace clbench::workloads::probes
