// The path that macOS takes, with the test in the place of the system's crash reporter.

#include <gmock/gmock.h>

#include "harness/run/supervisor/child.hpp"
#include "tests/harness/portable/apple_samples.hpp"

namespace clbench::testing {
namespace {

class PlainSupervisor : public ::testing::Test {
 protected:
  static constexpr std::array variables{"CLBENCH_SUPERVISOR", "CLBENCH_CRASH_REPORTS",
                                        "CLBENCH_SAMPLER", "CLBENCH_REPORT_WAIT"};

  void SetUp() override {
    const std::array<std::string, 4> values{"posix", folder.path(), folder.path() / "sample", "1"};
    for (std::size_t i = 0; i < values.size(); ++i) setenv(variables.at(i), values[i].c_str(), 1);
    write_file(folder.path() / "Retired/other.ips", ips_report("1", ips_abort_in(3, "of_another")));
    write_file(folder.path() / "report", ips_report("PID", ips_abort_in(3, "of_ours")));
  }
  void TearDown() override {
    for (const char* variable : variables) unsetenv(variable);
  }

  supervisor::ProcessEnd end_of(const std::string& script, Seconds timeout = Seconds(60)) {
    supervisor::Supervisor supervisor;
    return supervisor::Child(supervisor, {.argv = {"/bin/sh", "-c", script},
                                          .environment = supervisor::own_environment(),
                                          .folder = folder.path(),
                                          .timeout = timeout})
        .wait();
  }

  TemporaryFolder folder;
};

TEST_F(PlainSupervisor, ACrashGetsTheStackOfItsOwnReport) {
  const auto end = end_of("sed s/PID/$$/ report >Retired/ours.ips; kill -SEGV $$");
  EXPECT_FALSE(end.traced);
  EXPECT_EQ(end.signal, SIGSEGV);
  EXPECT_EQ(end.threads.at(0).frames.at(2).symbol, "of_ours");
}

TEST_F(PlainSupervisor, WithNoReportOrAnOldOneItIsACrashWithNoStack) {
  const auto end =
      end_of("sed s/PID/$$/ report >old.ips; touch -t 202001010000 old.ips; kill -ABRT $$");
  EXPECT_EQ(end.signal, SIGABRT);
  EXPECT_TRUE(end.threads.empty());
}

TEST_F(PlainSupervisor, AHangIsSampledWhileItLives) {
  EXPECT_TRUE(end_of("sleep 600", Seconds(0.2)).threads.empty());
  write_file(folder.path() / "graph", sample_output);
  write_file(folder.path() / "sample",
             "#!/bin/sh\nkill -0 \"$1\" && cp \"${0%/*}/graph\" \"$6\"\n");
  permissions(folder.path() / "sample", std::filesystem::perms::owner_all);
  const auto end = end_of("sleep 600", Seconds(0.2));
  EXPECT_EQ(end.cause, supervisor::ProcessEnd::Cause::timed_out);
  EXPECT_EQ(end.threads.size(), 2U);
}

// On macOS, `env` is itself one of the programs that lose them.
#ifndef __APPLE__
TEST_F(PlainSupervisor, AProgramGetsTheVariablesThatTheShellLoses) {
  supervisor::Supervisor supervisor;
  const auto argv = supervisor::searched_on_path({"env"}, {{"DYLD_X", "a b;$(c)"}});
  EXPECT_THAT(supervisor::Child(supervisor, {.argv = argv, .folder = folder.path()}).wait().output,
              ::testing::HasSubstr("DYLD_X=a b;$(c)\n"));
}
#endif

}  // namespace
}  // namespace clbench::testing
