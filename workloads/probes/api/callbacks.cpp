#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "support/text.hpp"
#include "workloads/probes/api/call_log.hpp"
#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/probes.hpp"

namespace clbench::workloads::probes {
namespace {

using Entries = std::vector<std::string>;

/// How long to wait for a call that need not come.
constexpr std::chrono::milliseconds a_moment(200);
constexpr const char* invalid_source = "kernel void answer() { undeclared = 1; }";

constexpr const char* wrong_user_data = "(another user_data)";

/// The context callback finds its log here, so that a wrong user_data is named and not followed.
CallLog& context_log() {
  static CallLog& log = CallLog::immortal();
  return log;
}

void CL_CALLBACK log_message(const char* message, const void*, std::size_t, void* data) {
  CallLog* log = &context_log();
  if (data != log) return CallLog::add(log, wrong_user_data);
  CallLog::add(log, message == nullptr ? std::string(1, '\0')
                                       : std::string(message, strnlen(message, 4096)));
}

void require_readable(const opencl::Session& session, const Entries& messages) {
  for (const std::string& message : messages) {
    if (message == wrong_user_data) {
      throw session.ending(Status::wrong, "the context callback is not given its user_data");
    }
    const bool controls = std::ranges::any_of(message, [](unsigned char letter) {
      return letter < ' ' && std::isspace(letter) == 0 && letter != '\x1b';
    });
    if (!controls && valid_utf8(message) == message) continue;
    throw session.ending(Status::wrong, "the context callback's message is not text: " +
                                            printable_line(message.substr(0, 40)));
  }
}

void require_calls(const opencl::Session& session, const char* kind, const Entries& got,
                   const Entries& wanted) {
  if (got == wanted) return;
  throw session.ending(Status::wrong,
                       fmt::format("the {} callback's calls were [{}], and must be [{}]", kind,
                                   fmt::join(got, ", "), fmt::join(wanted, ", ")));
}

void require_opencl_1_1(const ProbeContext& probe) {
  if (probe.facts.opencl_version < 11) throw probe.session.ending(Status::skip, "needs OpenCL 1.1");
}

/// Starts a build whose callback logs whether it got the right program, and waits for its end.
cl_int build_with_callback(const ProbeContext& probe, const cl::Program& program, CallLog& log) {
  struct Expected {
    CallLog* log;
    cl_program program;
  };
  const auto callback = [](cl_program built, void* data) {
    const auto& expected = *static_cast<Expected*>(data);
    CallLog::add(expected.log, built == expected.program ? "this program" : "another program");
  };
  probe.session.announce("clBuildProgram");
  const cl_int code =
      clBuildProgram(program(), 0, nullptr, "", callback, new Expected{&log, program()});
  while (program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>(probe.device) == CL_BUILD_IN_PROGRESS) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return code;
}

}  // namespace

std::string context_callback(const ProbeContext& probe) {
  CallLog& log = context_log();
  Fixture fixture(probe, log_message, &log);
  // Two errors, which a driver may report or not.
  probe.session.announce("clCreateBuffer");
  const cl::Buffer empty(fixture.context(), CL_MEM_READ_WRITE, 0);
  {
    const cl::Program invalid = fixture.program(invalid_source);
    probe.session.announce("clBuildProgram");
    clBuildProgram(invalid(), 0, nullptr, "", nullptr, nullptr);
  }
  log.entries(1, a_moment);
  fixture.release();
  const Entries messages = log.entries();
  require_readable(probe.session, messages);
  if (!messages.empty()) return {};
  return "errors are not sent to the context callback; check return codes and the build log";
}

std::string build_warning(const ProbeContext& probe) {
  CallLog& log = context_log();
  Fixture fixture(probe, log_message, &log);
  // Valid code that compilers warn of.
  fixture.require_answer(
      fixture.build(
          "kernel void answer(global uint* out) { uchar low = 298; *out == 1; *out = low; }"),
      probe.device);
  log.entries(1, a_moment);
  fixture.release();
  const Entries messages = log.entries();
  require_readable(probe.session, messages);
  if (messages.empty()) return {};
  return "a build that only warns calls the context callback; do not take each call for an error, "
         "or build with -w";
}

std::string build_callback(const ProbeContext& probe) {
  opencl::Session& session = probe.session;
  const Fixture fixture(probe);
  CallLog& built = CallLog::immortal();
  const cl::Program valid = fixture.program(answer_source);
  session.require(build_with_callback(probe, valid, built));
  require_calls(session, "build", built.entries(1), {"this program"});
  fixture.require_answer(valid, probe.device);

  CallLog& failed = CallLog::immortal();
  const cl::Program invalid = fixture.program(invalid_source);
  if (build_with_callback(probe, invalid, failed) != CL_SUCCESS &&
      failed.entries(1, a_moment).empty()) {
    return "a build that fails at once does not call its callback; check clBuildProgram's result "
           "before you wait";
  }
  require_calls(session, "failed build's", failed.entries(1), {"this program"});
  return {};
}

std::string event_callback(const ProbeContext& probe) {
  require_opencl_1_1(probe);
  opencl::Session& session = probe.session;
  const Fixture fixture(probe);
  const cl::CommandQueue queue = fixture.queue(probe.device);
  const cl::Buffer buffer = fixture.buffer(1);
  CallLog& log = CallLog::immortal();
  auto gate = session.create(
      "clCreateUserEvent", [&](cl_int* error) { return cl::UserEvent(fixture.context(), error); });
  {
    // Released before its command runs: the callback is still owed.
    cl::Event written;
    const std::vector<cl::Event> after{gate};
    session.call("clEnqueueWriteBuffer", [&] {
      return queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, sizeof the_answer, &the_answer, &after,
                                      &written);
    });
    const auto callback = [](cl_event, cl_int state, void* data) {
      CallLog::add(data, state == CL_COMPLETE ? "complete" : fmt::format("status {}", state));
    };
    session.call("clSetEventCallback",
                 [&] { return written.setCallback(CL_COMPLETE, callback, &log); });
    session.announce("clReleaseEvent");
  }
  CallLog::add(&log, "(the command may run)");
  session.call("clSetUserEventStatus", [&] { return gate.setStatus(CL_COMPLETE); });
  session.call("clFinish", [&] { return queue.finish(); });
  require_calls(session, "event", log.entries(2), {"(the command may run)", "complete"});
  return {};
}

std::string destructor_callback(const ProbeContext& probe) {
  require_opencl_1_1(probe);
  opencl::Session& session = probe.session;
  Fixture fixture(probe);
  CallLog& log = CallLog::immortal();
  {
    cl::Buffer buffer = fixture.buffer(1);
    const auto first = [](cl_mem, void* data) { CallLog::add(data, "first"); };
    const auto second = [](cl_mem, void* data) { CallLog::add(data, "second"); };
    const char* call = "clSetMemObjectDestructorCallback";
    session.call(call, [&] { return buffer.setDestructorCallback(first, &log); });
    session.call(call, [&] { return buffer.setDestructorCallback(second, &log); });
    fixture.read(fixture.queue(probe.device), buffer, 1);
    CallLog::add(&log, "(released)");
    session.enter(Phase::release);
    session.announce("clReleaseMemObject");
  }
  const bool prompt = log.entries(3).size() == 3;
  fixture.release();
  require_calls(session, "destructor", log.entries(3), {"(released)", "second", "first"});
  if (prompt) return {};
  return "a buffer's destructor callback waits for its context's release; free host memory there "
         "only if it can wait as long";
}

}  // namespace clbench::workloads::probes
