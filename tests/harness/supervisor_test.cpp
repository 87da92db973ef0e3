#include <sys/socket.h>

#include "harness/run/supervisor/child.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

supervisor::ProcessSpec shell_spec(const Sandbox& box, const std::string& script) {
  return {.argv = {"/bin/sh", "-c", script},
          .environment = supervisor::own_environment(),
          .folder = box.path()};
}

TEST(Supervisor, APausedChildDoesNothingAndSpendsNoneOfItsTimeout) {
  for (const bool trace : {true, false}) {
    const Sandbox box;
    supervisor::Supervisor supervisor;
    supervisor::ProcessSpec spec = shell_spec(box, "until [ -e stop ]; do echo >>count; done");
    spec.trace = trace;
    spec.timeout = Seconds(1);
    supervisor::Child child(supervisor, spec);
    ASSERT_TRUE(eventually([&] { return exists(box.path() / "count"); }));
    child.pause();
    const auto count = file_size(box.path() / "count");
    std::this_thread::sleep_for(std::chrono::milliseconds(1100));
    EXPECT_EQ(file_size(box.path() / "count"), count);
    box.write("stop", "");
    child.resume();
    EXPECT_EQ(child.wait().cause, supervisor::ProcessEnd::Cause::exited);
  }
}

TEST(Supervisor, WhatAChildLeavesRunningIsKilled) {
  for (const bool trace : {true, false}) {
    const Sandbox box;
    supervisor::Supervisor supervisor;
    supervisor::ProcessSpec spec = shell_spec(
        box, "setsid sh -c 'echo $$ >pid; exec sleep 600' & until [ -s pid ]; do :; done; exit 3");
    spec.trace = trace;
    EXPECT_EQ(supervisor::Child(supervisor, spec).wait().exit_code, 3);
    EXPECT_TRUE(eventually([&] { return is_gone(std::stoi(box.read("pid"))); }));
  }
}

TEST(FullSupervisor, AChildThatCannotBeReapedIsGivenUp) {
  const Sandbox box;
  supervisor::Supervisor supervisor;
  supervisor::ProcessSpec spec = shell_spec(box, "echo $$ >pid; exec sleep 600");
  spec.trace = false;
  spec.timeout = Seconds(0.1);
  supervisor::Child child(supervisor, spec);
  ASSERT_TRUE(eventually([&] { return box.shell("test -s pid").status == 0; }));
  // A tracer that is itself stopped holds the child as a hung GPU would.
  ASSERT_EQ(
      box.shell("strace -qq -o /dev/null -p $(cat pid) & echo $! >tracer; "
                "while grep -q 'TracerPid:.0' /proc/$(cat pid)/status; do :; done; kill -STOP $!")
          .status,
      0);
  const supervisor::ProcessEnd end = child.wait();
  box.shell("kill -KILL $(cat tracer)");
  EXPECT_EQ(end.cause, supervisor::ProcessEnd::Cause::timed_out);
  EXPECT_TRUE(end.unkillable);
}

TEST(Channel, CarriesWholeMessagesAndRefusesAnythingElse) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  const protocol::Channel sender{Descriptor(ends[0])};
  protocol::Channel receiver{Descriptor(ends[1])};
  sender.send("");
  sender.send(std::string("a\0b", 3));
  EXPECT_EQ(receiver.receive(), "");
  EXPECT_EQ(receiver.receive(), std::string("a\0b", 3));
  ASSERT_EQ(write(ends[0], "x", 1), 1);
  EXPECT_THROW(receiver.receive(), protocol::ChannelGarbled);
}

TEST(KernelLog, KnowsAGpuFaultFromOtherLines) {
  EXPECT_TRUE(supervisor::reports_gpu_fault("NVRM: Xid (PCI:0000:3b:00): 31, pid=1, Ch 00000008"));
  EXPECT_TRUE(supervisor::reports_gpu_fault("amdgpu 0000:03:00.0: amdgpu: GPU reset begin!"));
  EXPECT_TRUE(
      supervisor::reports_gpu_fault("i915 0000:00:02.0: [drm] GPU HANG: ecode 9:1:85dffffb"));
  EXPECT_FALSE(supervisor::reports_gpu_fault(
      "bench-worker[71]: segfault at 0 ip 00007f error 6 in libpocl.so"));
  EXPECT_FALSE(supervisor::reports_gpu_fault("[drm] Initialized amdgpu 3.49.0"));
  EXPECT_FALSE(supervisor::reports_gpu_fault("amdgpu: using default power profile; mode changed"));
}

}  // namespace
}  // namespace clbench::testing
