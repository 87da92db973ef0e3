#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "results/signature/frame.hpp"
#include "results/signature/messages.hpp"
#include "results/signature/signature.hpp"
#include "tests/results/records.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

std::string id_of(const Failure& failure, const std::string& case_id = "fill/kernel/f32/n:25",
                  const Policy& policy = {}) {
  return signatures::signature_of(failure, case_id, policy).id;
}

Frame driver_frame(const std::string& symbol, std::uint64_t offset = 0x10) {
  return {"/usr/lib/libdriver.so.2", "ab12", offset, symbol};
}
Frame libc_frame(const std::string& symbol) { return {"/lib/libc.so.6", "cd34", 0x20, symbol}; }

Failure crash_with(std::vector<Frame> frames, const std::string& signal = "SIGSEGV") {
  Failure failure = sample_crash("");
  failure.signal = signal;
  failure.threads.front().frames = std::move(frames);
  return failure;
}

Failure hang_with(std::vector<ThreadStack> threads) {
  return {.status = Status::timeout,
          .activity = {Phase::launch, "clFinish", "k"},
          .threads = std::move(threads)};
}

Failure build_error_with(const std::string& log) {
  return {.status = Status::build_error, .build_log = log};
}

TEST(Rules, ADriverFaultIsOneIdAcrossWorkloadsVersionsAndCalls) {
  Failure later = crash_with(
      {{"/opt/new/libdriver.so.3", "ffff", 0x999, "void fold<long>(Node*, bool) [clone .cold]"},
       {"/opt/new/libdriver.so.3", "ffff", 0x777, "compile_kernel.part.0"}});
  later.activity = {Phase::build, "clBuildProgram", ""};
  EXPECT_EQ(id_of(sample_crash("void fold<int>(Node*)")), id_of(later, "kernel/mine"));
  EXPECT_EQ(signatures::signature_of(later, "kernel/mine", {}).title, "SIGSEGV in fold");
}

TEST(Rules, TwoFunctionsOfOneCallAreTwoIds) {
  EXPECT_NE(id_of(sample_crash("fold")), id_of(sample_crash("schedule")));
  EXPECT_NE(id_of(crash_with({driver_frame("", 0x10)})),
            id_of(crash_with({driver_frame("", 0x9000)})));
}

TEST(Rules, KernelsThatFaultInTheirOwnCodeAreApartButOneOnEveryDriver) {
  const Failure pocl =
      crash_with({{"/tmp/a/AB/HASH/k/8-1-1/k.so", "", 0x30, "helper"}, driver_frame("run")});
  const Failure intel = crash_with({{}});
  EXPECT_EQ(id_of(pocl, "kernel/a"), id_of(intel, "kernel/a"));
  EXPECT_NE(id_of(pocl, "kernel/a"), id_of(pocl, "kernel/b"));
  EXPECT_EQ(id_of(pocl, "fill/kernel/f32/n:25"), id_of(pocl, "fill/kernel/f64/n:1000"));
}

TEST(Rules, TheRecordingLayerIsNamedOnlyForItsOwnFault) {
  const Frame layer{"/usr/lib/clbench/libclbench-layer.so", "", 1, "hook"};
  const auto title = [](std::vector<Frame> frames) {
    return signatures::signature_of(crash_with(std::move(frames)), "command/app", {}).title;
  };
  EXPECT_EQ(title({driver_frame(""), layer, driver_frame("main")}),
            title({driver_frame(""), driver_frame("main")}));
  EXPECT_EQ(title({layer, driver_frame("main")}), "SIGSEGV in hook");
}

TEST(Rules, DropsHandlersAbortMachineryAndOurOwnFrames) {
  const Failure wrapped = crash_with({libc_frame("raise"),
                                      driver_frame("on_signal"),
                                      libc_frame("__restore_rt"),
                                      libc_frame(""),
                                      libc_frame("abort"),
                                      driver_frame("llvm::report_fatal_error(char const*, bool)"),
                                      driver_frame("verify"),
                                      {"/usr/bin/bench-worker", "", 1, "main"}},
                                     "SIGABRT");
  EXPECT_EQ(id_of(wrapped), id_of(crash_with({driver_frame("verify")}, "SIGABRT")));
}

TEST(Rules, AnAssertionsTextCountsAndItsPlaceDoesNot) {
  const auto asserting = [](const std::string& output) {
    Failure failure = crash_with({driver_frame("verify")}, "SIGABRT");
    failure.output = output;
    return id_of(failure);
  };
  EXPECT_EQ(asserting("a: /x/v.c:1: f: Assertion `n < 4' failed.\n"),
            asserting("b: /y/v.c:9: f: Assertion `n < 4' failed.\n"));
  EXPECT_NE(asserting("Assertion `n < 4' failed.\n"), asserting("Assertion `n < 8' failed.\n"));
}

TEST(Rules, AnOverflowIsOneIdWhereverTheStackRanOut) {
  const auto overflow = [](std::vector<Frame> top, std::size_t phase) {
    for (std::size_t i = phase; top.size() < 128; ++i)
      top.push_back(driver_frame(i % 3 == 0 ? "visit" : i % 3 == 1 ? "walk" : "step"));
    return crash_with(top);
  };
  EXPECT_EQ(id_of(overflow({}, 0)),
            id_of(overflow({libc_frame("malloc"), driver_frame("leaf")}, 1)));
  EXPECT_THAT(signatures::signature_of(overflow({}, 2), "kernel/a", {}).title,
              HasSubstr("Stack overflow"));
}

TEST(Rules, RecursionIsFoldedAndTheLeafStillCounts) {
  const auto under_recursion = [](const std::string& leaf, std::size_t depth) {
    std::vector<Frame> frames(depth + 2, driver_frame("walk"));
    frames.front() = driver_frame(leaf);
    frames.back() = driver_frame("compile");
    return id_of(crash_with(frames));
  };
  EXPECT_EQ(under_recursion("walk", 1), under_recursion("walk", 60));
  EXPECT_NE(under_recursion("a", 60), under_recursion("b", 60));
}

TEST(Rules, HeapCorruptionIsNotBlamedOnTheCallThatNoticed) {
  Failure first = crash_with({libc_frame("abort"), driver_frame("release")}, "SIGABRT");
  first.output = "free(): invalid next size (fast)\n";
  EXPECT_EQ(id_of(first),
            id_of(crash_with({libc_frame(""), libc_frame("malloc"), driver_frame("enqueue")})));
  EXPECT_THAT(signatures::signature_of(first, "kernel/a", {}).title, HasSubstr("Heap corruption"));
}

TEST(Rules, AFaultInLlvmsHelperIsToldApartByItsCaller) {
  const auto called_by = [](const std::string& caller) {
    return id_of(
        crash_with({driver_frame("llvm::Value::getContext() const"), driver_frame(caller)}));
  };
  EXPECT_NE(called_by("fold"), called_by("schedule"));
}

TEST(Rules, ABusyCompilerIsNamedByItsPassWhereverItIsCaught) {
  const ThreadStack waiting{.main = true,
                            .frames = {libc_frame("pthread_cond_wait"), driver_frame("join")}};
  const auto compiling = [&](const std::string& pass, const std::string& leaf) {
    return hang_with(
        {waiting,
         {.running = true,
          .frames = {driver_frame(leaf), driver_frame(pass),
                     driver_frame("llvm::PassManager::run()"), driver_frame("generate")}}});
  };
  EXPECT_EQ(id_of(compiling("unroll", "a"), "kernel/a"),
            id_of(compiling("unroll", "b"), "kernel/b"));
  EXPECT_NE(id_of(compiling("unroll", "a")), id_of(compiling("inline", "a")));
  EXPECT_NE(id_of(compiling("unroll", "a")), id_of(hang_with({waiting})));
  const Failure looping = hang_with({waiting, {.running = true, .frames = {{}}}});
  EXPECT_NE(id_of(looping, "kernel/a"), id_of(looping, "kernel/b"));
}

TEST(Rules, KernelsThatHangAGpuAreApart) {
  const Failure polling = hang_with(
      {{.main = true, .running = true, .frames = {driver_frame("", 1), driver_frame("", 2)}}});
  EXPECT_NE(id_of(polling, "kernel/a"), id_of(polling, "kernel/b"));
}

TEST(Rules, WithoutStacksTheRestDecides) {
  Failure launch = sample_crash("");
  launch.threads.clear();
  Failure timing = launch;
  timing.activity = {Phase::timing, "clWaitForEvents", "k"};
  EXPECT_EQ(id_of(launch), id_of(timing));
  EXPECT_NE(id_of(launch, "kernel/a"), id_of(launch, "kernel/b"));
  timing.signal = "SIGBUS";
  EXPECT_NE(id_of(launch), id_of(timing));
}

TEST(Rules, ABuildErrorIsItsFirstDiagnostic) {
  const Failure pocl = build_error_with(
      "warning: unused\nerror: /tmp/my cache/tempfile_a1.cl:3:9: no matching function for call to "
      "'modf'\nerror: more\n");
  EXPECT_EQ(signatures::signature_of(pocl, "kernel/a", {}).title,
            "Build fails: no matching function for call to 'modf'");
  EXPECT_EQ(id_of(pocl),
            id_of(build_error_with("1:7:2: error: no matching function for call to 'modf'\n")));
  EXPECT_NE(id_of(pocl),
            id_of(build_error_with("1:7:2: error: no matching function for call to 'frexp'\n")));
  EXPECT_NE(id_of(build_error_with("Error(s) while linking: \nCannot find symbol f\n")),
            id_of(build_error_with("Error(s) while linking: \nRecursion detected\n")));
  EXPECT_NE(id_of(build_error_with(""), "kernel/a"), id_of(build_error_with(""), "kernel/b"));
}

TEST(Rules, AWrongResultIsItsKernelAndKindNeverItsValues) {
  const auto wrong = [](const std::string& kernel, WrongKind kind, std::uint64_t count) {
    return id_of({.status = Status::wrong,
                  .detail = std::to_string(count),
                  .mismatch = Mismatch{.kind = kind, .kernel = kernel, .count = count}});
  };
  EXPECT_EQ(wrong("sum", WrongKind::value, 1), wrong("sum", WrongKind::value, 99));
  EXPECT_NE(wrong("sum", WrongKind::value, 1), wrong("dot", WrongKind::value, 1));
  EXPECT_NE(wrong("sum", WrongKind::value, 1), wrong("sum", WrongKind::guard_after, 1));
}

TEST(Rules, AnApiErrorIsItsCallAndCode) {
  const auto refused = [](const std::string& call, const std::string& code) {
    return Failure{.status = Status::api_error, .activity = {.call = call}, .api_error = code};
  };
  EXPECT_EQ(id_of(refused("clFinish", "A"), "kernel/a"),
            id_of(refused("clFinish", "A"), "kernel/b"));
  EXPECT_NE(id_of(refused("clFinish", "A")), id_of(refused("clFinish", "B")));
  EXPECT_NE(id_of(refused("clFinish", "A")), id_of(refused("clFlush", "A")));
}

TEST(Rules, AnIdOutlivesNewRulesAndNewIgnoredFrames) {
  const Failure failure =
      crash_with({driver_frame("log"), driver_frame("check"), driver_frame("fold")});
  const Policy one{.ignored_frames = {"lo?"}};
  const Policy two{.ignored_frames = {"lo?", "check"}};
  EXPECT_EQ(id_of(failure, "kernel/a", two), id_of(crash_with({driver_frame("fold")})));
  const std::vector<signatures::SignatureRules> versions = {
      signatures::signature_rules().front(),
      [](const Failure&, std::string_view, std::span<const std::string>) {
        return signatures::Signature{"new"};
      }};
  for (const std::string& id :
       {id_of(failure), id_of(failure, "kernel/a", one), std::string("new")}) {
    EXPECT_TRUE(signatures::answers_to(id, failure, "kernel/a", two, versions)) << id;
  }
  EXPECT_FALSE(
      signatures::answers_to(id_of(sample_crash("other")), failure, "kernel/a", two, versions));
}

TEST(Rules, NamesFunctionsAlikeInEveryBuild) {
  EXPECT_EQ(signatures::function_name("(anonymous namespace)::Pass::run(llvm::Function&) const"),
            "Pass::run");
  EXPECT_EQ(signatures::function_name("std::pair<int, int> ns::find<a<b>, void (*)(int)>(int)"),
            "ns::find");
  EXPECT_EQ(signatures::function_name("ns::Set::operator<(ns::Set const&)"), "ns::Set::operator<");
  EXPECT_EQ(signatures::function_name("ns::Task::operator()(int)"), "ns::Task::operator()");
  EXPECT_EQ(signatures::function_name("rusticl::core::kernel::launch::h0123456789abcdef"),
            "rusticl::core::kernel::launch");
  EXPECT_EQ(signatures::function_name("clFinish@@OPENCL_1.0"), "clFinish");
}

TEST(Rules, ScrubsPathsAndNumbersButNotNames) {
  EXPECT_EQ(signatures::scrubbed("bad float4 at 0x7ffe12ab in /tmp/x1/y.so, line 12"),
            "bad float4 at N in <file> line N");
}

TEST(RuleProperties, NothingThatVariesBetweenRunsChangesAnId) {
  EXPECT_TRUE(rc::check([](std::uint64_t address, unsigned folder, const std::string& thread,
                           const std::string& detail) {
    const auto failure_at = [&](std::uint64_t at, const std::string& place) {
      Failure failure = crash_with({{place + "/libc.so.6", place, at, "abort"},
                                    {place + "/libdriver.so.2", place, at, "fold"}},
                                   "SIGABRT");
      failure.output =
          "LLVM ERROR: cannot select " + std::to_string(at) + " in " + place + "/tmp.cl\n";
      return failure;
    };
    Failure varied = failure_at(address, "/tmp/" + std::to_string(folder));
    varied.threads.front().name = thread;
    varied.detail = detail;
    RC_ASSERT(id_of(varied, "reduce/sum/f32/n:" + std::to_string(folder)) ==
              id_of(failure_at(1, "/usr/lib")));
  }));
}

TEST(RuleProperties, AnyFactsGiveAnIdAndATitle) {
  EXPECT_TRUE(
      rc::check([](const std::string& text, const std::vector<std::string>& names, bool running) {
        ThreadStack thread{.main = true, .running = running};
        for (const std::string& name : names)
          thread.frames.push_back({name, "", 0, name.size() % 2 == 0 ? text : name});
        for (const Status status : {Status::wrong, Status::build_error, Status::api_error,
                                    Status::crash, Status::timeout}) {
          const signatures::Signature signature =
              signatures::signature_of({.status = status,
                                        .signal = "SIGABRT",
                                        .threads = {thread},
                                        .build_log = "error: " + text,
                                        .output = "panicked at " + text},
                                       text, {});
          RC_ASSERT(signature.id.size() == 12U && !signature.title.empty());
        }
      }));
}

Failure abort_after(const std::string& output) {
  Failure failure = crash_with({libc_frame("abort"), driver_frame("give_up")}, "SIGABRT");
  failure.output = output;
  return failure;
}

Failure exit_after(const std::string& line) {
  return {.status = Status::wrong,
          .activity = {Phase::command},
          .exit_code = 1,
          .last_words = {line, ""},
          .output = line};
}

TEST(Rules, WhatFollowsAnAssertionsTextDoesNotSplitIt) {
  EXPECT_EQ(id_of(abort_after("Assertion `p' failed. (node 0x55aa10)\n")),
            id_of(abort_after("Assertion `p' failed.\n")));
}

TEST(Rules, AbortsInOneHelperAreToldApartByWhatTheySaid) {
  const Failure link = abort_after("cannot link /tmp/a1/k.so (pid 31)\n");
  EXPECT_NE(id_of(link), id_of(abort_after("no registers left\n")));
  EXPECT_EQ(id_of(link),
            id_of(abort_after("cannot link /tmp/zz/j.so (pid 4)\n1 warning generated.\n")));
  const std::string uncaught = "terminate called after throwing an instance of 'E'\n  what():  ";
  EXPECT_NE(id_of(abort_after(uncaught + "bad loop")), id_of(abort_after(uncaught + "bad type")));
  EXPECT_TRUE(signatures::answers_to(signatures::signature_rules()[0](link, "kernel/a", {}).id,
                                     link, "kernel/a", {}));
}

TEST(Rules, AWrappersReportOfAnAbortIsNotItsMessageAndItsOldIdStillAnswers) {
  const auto aborted = [](const std::string& message, const std::string& report) {
    Failure failure = abort_after("step 1\n" + message + report);
    failure.activity = {Phase::command};
    failure.last_words = {"step 1", report.empty() ? message : report};
    return failure;
  };
  for (const char* report :
       {"Aborted", "Aborted (core dumped)", "run.sh: line 3:  412 Aborted    (core dumped) ./app",
        "zsh: IOT instruction  ./app", "make: *** [Makefile:2: all] Aborted"}) {
    for (const char* message : {"no registers left\n", ""}) {
      const Failure wrapped = aborted(message, report);
      EXPECT_EQ(id_of(wrapped), id_of(aborted(message, ""))) << report;
      const std::string released = signatures::signature_rules()[1](wrapped, "kernel/a", {}).id;
      EXPECT_NE(released, id_of(wrapped));
      EXPECT_TRUE(signatures::answers_to(released, wrapped, "kernel/a", {}));
    }
    EXPECT_NE(id_of(aborted("bad loop\n", report)), id_of(aborted("bad type\n", report)));
    EXPECT_NE(signatures::gist_of_output(aborted("bad loop\n", report).output),
              signatures::gist_of_output(aborted("bad type\n", report).output));
  }
}

TEST(Rules, ColourChangesNoId) {
  EXPECT_EQ(id_of(exit_after("\x1b[01;31m\x1b[Kwrong sum\x1b[m")), id_of(exit_after("wrong sum")));
  EXPECT_EQ(id_of(build_error_with("a.cl:1:2: \x1b[31merror: \x1b[0mno modf")),
            id_of(build_error_with("a.cl:1:2: error: no modf")));
}

TEST(Rules, AProgramsFailuresDifferByTheirWordsAndNotTheirValues) {
  EXPECT_NE(id_of(exit_after("clLinkProgram gave -17")),
            id_of(exit_after("clCompileProgram gave -15")));
  EXPECT_EQ(id_of(exit_after("== off by 1e-3 in job a3f09c ==")),
            id_of(exit_after("=== off by nan in job 77b ===")));
}

TEST(Rules, OneCompilerErrorIsOneIdWhoeverMetIt) {
  const std::string error = "error: /tmp/a.cl:3:5: call to 'modf' is ambiguous";
  const Failure library{
      .status = Status::api_error, .api_error = "CL_BUILD_PROGRAM_FAILURE", .output = error};
  EXPECT_EQ(id_of(build_error_with(error)), id_of(exit_after(error), "command/app"));
  EXPECT_EQ(id_of(build_error_with(error)), id_of(library));
  EXPECT_EQ(id_of(build_error_with("error: cannot select modf in function fill")),
            id_of(build_error_with("error: cannot select modf in function dot")));
  EXPECT_NE(id_of(exit_after("app.c:3:5: error: no"), "command/a"),
            id_of(exit_after("app.c:3:5: error: no"), "command/b"));
}

TEST(Rules, ALeakIsOneIdWhereverTheLimitIsNoticed) {
  const Failure leak = crash_with({driver_frame("parse")}, "");
  EXPECT_EQ(id_of(leak), id_of(crash_with({driver_frame("launch")}, "")));
  EXPECT_THAT(signatures::signature_of(leak, "command/a", {}).title, HasSubstr("memory"));
}

TEST(Rules, AProgramThatKeepsCompilingHasNotHungInTheCompiler) {
  Failure slow = hang_with(
      {{.running = true, .frames = {driver_frame("llvm::fold()"), driver_frame("compile")}}});
  slow.timeout_s = 30;
  slow.stalled_s = 25;
  EXPECT_THAT(signatures::signature_of(slow, "command/a", {}).title, HasSubstr("compiler"));
  slow.stalled_s = 0.5;
  EXPECT_THAT(signatures::signature_of(slow, "command/a", {}).title,
              ::testing::Not(HasSubstr("compiler")));
}

TEST(Rules, ADriversDeadlockIsOneIdInEveryProgramButAWaitIsNot) {
  const auto waiting_in = [](const char* function) {
    Failure hang =
        hang_with({{.main = true, .frames = {libc_frame(function), driver_frame("update_event")}}});
    hang.activity = {Phase::command};
    return hang;
  };
  const Failure deadlock = waiting_in("pthread_mutex_lock");
  const Failure wait = waiting_in("pthread_cond_wait");
  EXPECT_EQ(id_of(deadlock, "command/a"), id_of(deadlock, "command/b"));
  EXPECT_NE(id_of(wait, "command/a"), id_of(wait, "command/b"));
}

}  // namespace
}  // namespace clbench::testing
