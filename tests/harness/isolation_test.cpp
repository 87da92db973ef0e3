#include <fmt/format.h>

#include "support/text.hpp"
#include "tests/harness/stored.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

/// The plain POSIX path has stacks only from macOS's reports.
bool has_tracer() { return std::getenv("CLBENCH_SUPERVISOR") == nullptr; }

void expect_stack(const Failure& failure, const std::string& symbol) {
  EXPECT_TRUE(has_tracer() ? has_frame(failure.threads.at(0), symbol) : failure.threads.empty());
}

TEST(Isolation, ACrashCostsItsCaseAloneAndKeepsItsStack) {
  const Sandbox box;
  const auto results =
      results_of(box, quirk_driver("print:clEnqueueFillBuffer:last words,segv:clEnqueueFillBuffer"),
                 fmt::format("--rounds 1 --case {} --case {}", quick_case, kernel_case));
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0].status, Status::pass);
  const Result& crashed = results[1];
  EXPECT_EQ(crashed.status, Status::crash);
  EXPECT_EQ(crashed.phase, Phase::launch);
  EXPECT_EQ(crashed.attempts, 4);
  ASSERT_EQ(crashed.failures.size(), 4U);
  const Failure& failure = crashed.failures[0];
  EXPECT_EQ(failure.signal, "SIGSEGV");
  EXPECT_EQ(failure.activity.call, "clEnqueueFillBuffer");
  EXPECT_THAT(failure.output, HasSubstr("last words"));
  expect_stack(failure, "quirk::allocate_registers");
  EXPECT_FALSE(crashed.plan.json.empty());
  EXPECT_EQ(box.shell(crashed.command + " --retries 0").status, 1);
}

TEST(Isolation, AnExpectedCrashPassesTheRunAndAnotherDoesNot) {
  const Sandbox box;
  const auto status = [&](const std::string& quirk, const std::string& entries) {
    box.write("bench.toml", quirk_driver(quirk + ":clEnqueueFillBuffer") + entries);
    return box.bench({"run", "--retries", "0", "--case", quick_case}).status;
  };
  EXPECT_EQ(status("segv", ""), 1);
  const std::string entries = box.bench({"crashes", "--format", "expect"}).out;
  EXPECT_EQ(status("segv", entries), 0);
  EXPECT_EQ(status(has_tracer() ? "other-segv" : "abort", entries), 1);
}

TEST(Isolation, ALiveDriversWordsStayText) {
  const Sandbox box;
  box.write("bench.toml",
            quirk_driver("device-name:=%1b[31m%ff<b>,print:clEnqueueFillBuffer:%1b[2J%ff<script>,"
                         "segv:clEnqueueFillBuffer"));
  const std::string run =
      fmt::format("bench run --label '=\x1b[1m\xff' --retries 0 --case {}", quick_case);
  const std::string first = "\"$(bench crashes --format json | jq -r '.signatures[0].id')\"";
  for (const std::string& command :
       {std::string("bench devices"), run, "bench crashes " + first,
        "bench repro --no-try --out bug " + first + " && cat bug/report.md"}) {
    const Finished finished = box.shell(command);
    EXPECT_THAT(finished.out, HasSubstr("x1b")) << command << finished.err;
    EXPECT_EQ(printable(finished.out + finished.err), finished.out + finished.err) << command;
  }
  EXPECT_THAT(box.shell("cmark-gfm --unsafe -e table bug/report.md").out,
              ::testing::Not(::testing::ContainsRegex("<(b|script)>")));
  EXPECT_EQ(box.shell("bench devices --format json").json()["drivers"][0]["devices"][0]["name"],
            "=\x1b[31m\uFFFD<b>");
}

TEST(Isolation, AFaultOnADriversThreadGivesThatThread) {
  // Many times, since the main thread dies before or after it by chance.
  const Result result = results_of(Sandbox(), quirk_driver("thread-segv:clEnqueueFillBuffer"),
                                   fmt::format("--retries 9 --case {}", quick_case))
                            .at(0);
  ASSERT_EQ(result.failures.size(), 10U);
  for (const Failure& failure : result.failures) {
    ASSERT_EQ(failure.threads.size(), 1U);
    EXPECT_FALSE(failure.threads[0].main);
    EXPECT_TRUE(has_frame(failure.threads[0], "quirk::allocate_registers"));
  }
}

TEST(Isolation, ADriverThatIsNotTracedHasNoStacks) {
  const Failure failure =
      results_of(Sandbox(), quirk_driver("segv:clEnqueueFillBuffer") + "trace = false\n",
                 fmt::format("--retries 0 --case {}", quick_case))
          .at(0)
          .failures.at(0);
  EXPECT_EQ(failure.signal, "SIGSEGV");
  EXPECT_TRUE(failure.threads.empty());
}

TEST(Isolation, AStackOverflowIsUnwound) {
  const Failure failure = quirky_result("overflow:clEnqueueFillBuffer").failures.at(0);
  EXPECT_EQ(failure.signal, "SIGSEGV");
  expect_stack(failure, "quirk::walk_graph");
}

TEST(Isolation, ExitZeroInsideTheDriverIsACrash) {
  const Failure failure = quirky_result("exit:clEnqueueFillBuffer").failures.at(0);
  EXPECT_EQ(failure.status, Status::crash);
  EXPECT_EQ(failure.exit_code, 0);
  expect_stack(failure, "exit");
}

TEST(Isolation, ACrashAtExitIsACrashButNoDeadDevice) {
  const auto results = results_of(
      Sandbox(), quirk_driver("segv-at-exit"),
      fmt::format("--rounds 1 --retries 0 --case {} --case {}", quick_case, other_quick_case));
  ASSERT_EQ(results.size(), 2U);
  for (const Result& result : results) {
    EXPECT_EQ(result.status, Status::crash);
    EXPECT_EQ(result.phase, Phase::exit);
    EXPECT_FALSE(result.timing);
  }
}

TEST(Isolation, ASignalThatTheDriverHandlesIsNoCrash) {
  EXPECT_EQ(quirky_result("sigfpe").status, Status::pass);
}

TEST(Isolation, AHangGivesEveryThreadAndLeavesNoGrandchild) {
  const Sandbox box;
  const std::string pids = box.path() / "pids";
  const Result result =
      results_of(
          box,
          quirk_driver(fmt::format("fork:clEnqueueFillBuffer:{},hang:clEnqueueFillBuffer", pids)),
          fmt::format("--timeout 3 --retries 0 --case {}", quick_case))
          .at(0);
  EXPECT_EQ(result.status, Status::timeout);
  const auto& threads = result.failures.at(0).threads;
  EXPECT_EQ(threads.size() > 2, has_tracer());
  EXPECT_EQ(has_tracer(), std::ranges::any_of(threads, [](const ThreadStack& thread) {
              return thread.main && has_frame(thread, "quirk::wait_for_fence");
            }));
  EXPECT_TRUE(is_gone(std::stoi(box.read("pids"))));
}

TEST(Isolation, ASlowDriverThatKeepsFinishingIsNoHang) {
  // Its three passes outlast the limit only when taken together.
  const Result result = results_of(Sandbox(), quirk_driver("dawdle:clEnqueueFillBuffer:2"),
                                   fmt::format("--timeout 5 --rounds 1 --case {}", quick_case))
                            .at(0);
  EXPECT_EQ(result.status, Status::pass);
}

TEST(Isolation, AGigabyteOfOutputLeavesItsTail) {
  const Failure failure =
      quirky_result("flood:clEnqueueFillBuffer,error:clEnqueueReadBuffer").failures.at(0);
  EXPECT_EQ(failure.status, Status::api_error);
  EXPECT_THAT(failure.output, HasSubstr("end of the flood"));
  EXPECT_LE(failure.output.size(), 16U << 10);
}

TEST(Isolation, AWorkerThatEatsMemoryIsStopped) {
  const Result result = quirky_result("eat-memory:clEnqueueFillBuffer:900,hang:clEnqueueFillBuffer",
                                      "--memory-limit 700");
  EXPECT_EQ(result.status, Status::crash);
  EXPECT_THAT(result.detail, HasSubstr("more than 700 MB"));
}

TEST(Isolation, ABrokenChannelIsAnErrorAndNeverAPass) {
  for (const char* quirk : {"close-channel", "garbage"}) {
    const Result result = quirky_result(quirk);
    EXPECT_EQ(result.status, Status::error) << quirk;
    EXPECT_THAT(result.detail, HasSubstr("channel"));
  }
}

TEST(Isolation, AFlakeKeepsItsRateAndNeverPasses) {
  const Sandbox box;
  const std::string quirks =
      fmt::format("error:clEnqueueFillBuffer,every:2:{}/count:2", box.path().string());
  const Result result =
      results_of(box, quirk_driver(quirks), fmt::format("--case {}", quick_case)).at(0);
  EXPECT_EQ(result.status, Status::api_error);
  EXPECT_EQ(result.attempts, 5);
  EXPECT_EQ(result.failures.size(), 2U);
  EXPECT_FALSE(result.timing);
}

TEST(Isolation, ADeadDeviceLeavesTheRestNotRunWithOneMessage) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver(fmt::format("segv,stay-dead:{}/dead", box.path().string())));
  const Finished finished =
      box.shell("bench run --case 'fill/api/*' --suite nightly 2>&1 | grep -c 'no longer runs'");
  EXPECT_EQ(finished.out, "1\n");
  const auto results = stored_results(box);
  ASSERT_GT(results.size(), 2U);
  EXPECT_EQ(results[0].status, Status::crash);
  EXPECT_EQ(std::ranges::count(results, Status::not_run, &Result::status), std::ssize(results) - 1);
}

TEST(Isolation, WhereTracingIsForbiddenTheRunGoesOnAndSaysSoOnce) {
  const Sandbox box;
  box.write("bench.toml", quirk_driver("segv:clEnqueueFillBuffer"));
  // A process has only one tracer, so under strace the kernel refuses ours.
  const Finished finished = box.shell(
      fmt::format("ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 strace -f -qq -e trace=none -o "
                  "/dev/null bench run --retries 1 --case {} 2>&1 | grep -c 'tracing is forbidden'",
                  quick_case));
  EXPECT_EQ(finished.out, "1\n");
  const Failure failure = stored_results(box).at(0).failures.at(0);
  EXPECT_EQ(failure.signal, "SIGSEGV");
  EXPECT_TRUE(failure.threads.empty());
}

TEST(Isolation, AnUnfitTemporaryFolderIsNotTheDriversFault) {
  const Sandbox box;
  if (box.shell("unshare -rm true").status != 0) GTEST_SKIP() << "cannot mount here";
  box.write("bench.toml", pocl_driver());
  const auto run_in = [&](const char* options) {
    return box.shell(
        fmt::format("mkdir -p tmp; unshare -rm sh -c 'mount -t tmpfs -o {} none tmp; TMPDIR=tmp "
                    "bench run --case {}'",
                    options, kernel_case));
  };
  EXPECT_THAT(run_in("noexec").err, HasSubstr("set TMPDIR"));
  EXPECT_THAT(run_in("size=16k").out, HasSubstr("TMPDIR is full"));
  EXPECT_EQ(stored_results(box).at(0).status, Status::error);
}

class StoppingBench : public ::testing::TestWithParam<std::tuple<const char*, const char*>> {};

TEST_P(StoppingBench, LeavesNoProcessAndNoFile) {
  const auto [signal, flag] = GetParam();
  const Sandbox box;
  box.write("bench.toml",
            quirk_driver(fmt::format("fork:clFinish:{}/pids,hang", box.path().string())));
  // A shell has background jobs ignore SIGINT, and env undoes that.
  const Finished finished = box.shell(fmt::format(
      "mkdir tmp; TMPDIR=$PWD/tmp env --default-signal bench run {} --case {} & bench=$!\n"
      "until [ -s pids ]; do sleep 0.05; done; pgrep -P $bench >>pids; kill -{} $bench; wait "
      "$bench",
      flag, quick_case, signal));
  EXPECT_GT(finished.status, 128);
  std::istringstream pids(box.shell("sort -u pids").out);
  int count = 0;
  for (pid_t pid = 0; pids >> pid; ++count) EXPECT_TRUE(eventually([&] { return is_gone(pid); }));
  EXPECT_EQ(count, 3);  // the grandchild, the warden and the worker
  EXPECT_TRUE(eventually([&] { return is_empty(box.path() / "tmp"); }));
}

INSTANTIATE_TEST_SUITE_P(Isolation, StoppingBench,
                         ::testing::Combine(::testing::Values("INT", "KILL"),
                                            ::testing::Values("", "--no-trace")),
                         [](const auto& test) {
                           return std::string(std::get<0>(test.param)) +
                                  (*std::get<1>(test.param) == '\0' ? "" : "Untraced");
                         });

}  // namespace
}  // namespace clbench::testing
