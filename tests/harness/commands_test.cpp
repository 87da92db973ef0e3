#include <fmt/format.h>

#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

TEST(Commands, TheExitStatusGivesTheVerdict) {
  const Sandbox box;
  box.write("data.txt", "");
  const auto results = command_results(
      box, shell_entry("fine", "exit 0") + shell_entry("lacks", "echo no fp16; exit 77") +
               shell_entry("bad", "echo off by one >&2; exit 3") +
               "[[command]]\nname = 'absent'\nargv = ['no-such-program']\n[[command]]\nname = "
               "'data'\nargv = ['./data.txt']\n" +
               shell_entry("lost", "true", "cwd = 'nowhere'"));
  ASSERT_EQ(results.size(), 6U);
  EXPECT_EQ(results[0].timing->clock, Clock::wall);
  EXPECT_EQ(results[1].status, Status::skip);
  EXPECT_THAT(results[1].detail, HasSubstr("no fp16"));
  EXPECT_EQ(results[2].status, Status::wrong);
  EXPECT_EQ(results[2].detail, "exit status 3: off by one (it was not seen to load the driver)");
  for (const std::size_t i : {3, 4, 5}) EXPECT_EQ(results[i].status, Status::error) << i;
}

TEST(Commands, ASignalIsACrashWhateverStandsBetween) {
  const Sandbox box;
  box.write("app.c",
            "void stumble(void) { *(volatile int*)0 = 1; }\nvoid (*volatile none)(void);\nvoid "
            "leap(void) { none(); }\n"
            "int main(int argc, char** argv) { if (argc > 1) leap(); stumble(); }");
  ASSERT_EQ(box.shell("cc app.c -o app").status, 0);
  const auto results = command_results(
      box, shell_entry("direct", "exec ./app") + shell_entry("hidden", "./app; exit 1") +
               shell_entry("null-call", "./app leap; exit") +
               shell_entry("untraced", "./app; exit", "trace = false") +
               shell_entry("expected", "./app; exit 0"));
  ASSERT_EQ(results.size(), 5U);
  for (const std::size_t i : {0, 1, 2, 3})
    EXPECT_EQ(results[i].failures.at(0).signal, "SIGSEGV") << i;
  EXPECT_TRUE(has_frame(results[0].failures[0].threads.at(0), "stumble"));
  EXPECT_TRUE(has_frame(results[1].failures[0].threads.at(0), "stumble"));
#ifdef __x86_64__
  EXPECT_TRUE(has_frame(results[2].failures[0].threads.at(0), "leap"));
#endif
  EXPECT_TRUE(results[3].failures[0].threads.empty());
  EXPECT_EQ(results[4].status, Status::pass);
}

TEST(Commands, AnExitStatusAboveTheShellsBaseIsASignalOnlyIfOneWasSent) {
  const auto results =
      command_results(Sandbox(), shell_entry("chosen", "exit 139") +
                                     shell_entry("sent", R"(sh -c "kill -TERM \$\$"; exit)"));
  EXPECT_EQ(results.at(0).status, Status::wrong);
  EXPECT_EQ(results.at(1).failures.at(0).signal, "SIGTERM");
}

TEST(Commands, AHangIsATimeout) {
  EXPECT_EQ(
      command_results(Sandbox(), shell_entry("slow", "trap \"\" TERM; sleep 600"), "--timeout 0.3")
          .at(0)
          .status,
      Status::timeout);
}

TEST(Commands, GetTheirFolderEnvironmentAndArgumentsAsText) {
  const Sandbox box;
  box.write("sub/keep", "");
  const auto results =
      command_results(box,
                      "[[command]]\nname = 'a'\ncwd = 'sub'\nenv = { WORD = 'é' }\n"
                      "argv = ['sh', '-c', 'echo \"$WORD $0 $(cat $OCL_ICD_VENDORS/*.icd)\" "
                      ">seen', '$(false); *']\n" +
                          shell_entry("b", "true", "env = { WORD = '1' }") +
                          shell_entry("c", "true", "env = { WORD = '2' }") +
                          shell_entry("d", "true", "env = { WORD = '2' }"));
  EXPECT_THAT(box.read("sub/seen"), ::testing::StartsWith("é $(false); * libpocl"));
  EXPECT_NE(results.at(1).fingerprint, results.at(2).fingerprint);
  EXPECT_EQ(results.at(2).fingerprint, results.at(3).fingerprint);
}

TEST(Commands, EachGoogleBenchmarkBecomesATimedCase) {
  const Sandbox box;
  box.write("out.json", R"({"benchmarks": [{"name": "add/8", "real_time": 2.5, "time_unit": "us"},
                                           {"name": "bad", "error_occurred": true, "error_message": "sums differ"}]})");
  const auto results =
      command_results(box, shell_entry("printed", "echo hello; cat out.json") +
                               shell_entry("written", "cp out.json \"$BENCHMARK_OUT\""));
  for (const std::string command : {"command/printed/", "command/written/"}) {
    const auto timed = std::ranges::find(results, command + "add/8", &Result::case_id);
    const auto failed = std::ranges::find(results, command + "bad", &Result::case_id);
    ASSERT_TRUE(timed != results.end() && failed != results.end());
    EXPECT_EQ(median_ns(*timed), 2500);
    EXPECT_EQ(timed->timing->rounds.size(), 2U);
    EXPECT_EQ(failed->status, Status::wrong);
  }
}

TEST(Commands, BenchmarksThatCannotBeReadAreNeverLostInSilence) {
  const Sandbox box;
  box.write(
      "odd.json",
      R"({"benchmarks": [{"name": "ok", "real_time": 3, "misses": NaN, "rate": -Infinity}]})");
  box.write("stale.json", R"({"benchmarks": [{"name": "old", "real_time": 3}]})");
  const auto results = command_results(
      box, shell_entry("odd", "cat odd.json") +
               shell_entry("cut", "head -c 30 odd.json >$BENCHMARK_OUT") +
               shell_entry("stale", "true", "env = { BENCHMARK_OUT = 'stale.json' }"));
  EXPECT_EQ(median_ns(result_of(results, "command/odd/ok")), 3);
  EXPECT_EQ(result_of(results, "command/cut").status, Status::error);
  EXPECT_THAT(result_of(results, "command/stale").detail, HasSubstr("is stale"));
}

TEST(Commands, AHelpersHandledDeathIsNoCrash) {
  const auto results = command_results(
      Sandbox(), shell_entry("a", R"(sh -c "kill -SEGV \$\$"; sleep 0.2; echo failed; exit 1)"));
  EXPECT_EQ(results.at(0).status, Status::wrong);
}

}  // namespace
}  // namespace clbench::testing
