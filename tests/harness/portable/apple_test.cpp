#include <gmock/gmock.h>

#include "harness/run/supervisor/apple/mach_o.hpp"
#include "harness/run/supervisor/apple/stack_formats.hpp"
#include "results/signature/signature.hpp"
#include "support/file.hpp"
#include "tests/harness/portable/apple_samples.hpp"

namespace clbench::testing {
namespace {

using ::testing::HasSubstr;

Failure reported_abort(const std::string& frames, std::string output = {}) {
  return {.status = Status::crash,
          .activity = {Phase::launch, "clFinish", "k"},
          .signal = "SIGABRT",
          .threads = {supervisor::parse_crash_report(ips_report("71", frames)).value().faulting},
          .output = std::move(output)};
}

signatures::Signature signed_for(const Failure& failure, const char* case_id = "kernel/a") {
  return signatures::signature_of(failure, case_id, {});
}

TEST(CrashReport, GivesTheFaultingThreadUpToAnonymousMemory) {
  const auto report = supervisor::parse_crash_report(
      ips_report("71", ips_frame(3, "_ZN4pocl4passEv") + R"(,{"imageOffset":9,"imageIndex":4},)" +
                           ips_frame(5, "main")));
  ASSERT_TRUE(report);
  EXPECT_EQ(report->pid, 71);
  const auto& [name, main, running, frames] = report->faulting;
  EXPECT_TRUE(name == "builder" && !main && running);
  ASSERT_EQ(frames.size(), 2U);
  EXPECT_EQ(frames[0].symbol, "pocl::pass()");
  EXPECT_EQ(frames[0].build_id, "abcd");
  EXPECT_EQ(frames[0].offset, 4096U);
  EXPECT_EQ(frames[1].module, "");
}

TEST(CrashReport, OneThatIsCutShortOrDamagedIsNone) {
  const std::string whole = ips_report("71", ips_abort_in(3, "f"));
  for (std::size_t length = 0; length < whole.size(); ++length)
    EXPECT_FALSE(supervisor::parse_crash_report(whole.substr(0, length))) << length;
  EXPECT_FALSE(supervisor::parse_crash_report(ips_report("71", ips_frame(99, "f"))));
  EXPECT_FALSE(supervisor::parse_crash_report(ips_report("\"71\"", "")));
  EXPECT_FALSE(supervisor::parse_crash_report("\n" + std::string(100000, '[')));
}

TEST(CallGraph, GivesEachThreadsCommonestStack) {
  const auto threads = supervisor::parse_call_graph(sample_output);
  ASSERT_EQ(threads.size(), 2U);
  EXPECT_TRUE(threads[0].main && !threads[0].running);
  EXPECT_EQ(threads[0].frames.at(1).symbol, "POclFinish");
  EXPECT_TRUE(!threads[1].main && threads[1].running);
  ASSERT_EQ(threads[1].frames.size(), 4U);
  EXPECT_EQ(threads[1].frames[0].symbol, "pocl::WorkitemLoops::run(llvm::Function&)");
  const Frame& bare = threads[1].frames[2];
  EXPECT_TRUE(bare.symbol.empty() && bare.offset == 0x2040 && bare.build_id == "abcd");
  EXPECT_EQ(signed_for({.status = Status::timeout, .activity = {Phase::launch}, .threads = threads})
                .title,
            "Hang in the compiler's pass pocl::WorkitemLoops::run");
  for (std::string_view text = sample_output; !text.empty(); text.remove_suffix(1))
    EXPECT_LE(supervisor::parse_call_graph(text).size(), 2U);
}

TEST(AppleSignatures, AnAbortIsNamedForItsCallerAndItsAssertion) {
  const Failure failure = reported_abort(
      ips_abort_in(3, "pocl_build"), "Assertion failed: (n > 0), function f, file a.c, line 3.\n");
  EXPECT_THAT(signed_for(failure).title, HasSubstr("SIGABRT in pocl_build: Assertion failed"));
  EXPECT_NE(signed_for(reported_abort(ips_abort_in(3, "one"))).id,
            signed_for(reported_abort(ips_abort_in(3, "another"))).id);
  EXPECT_EQ(signed_for(reported_abort(ips_abort_in(3, "handler") + ',' + ips_frame(1, "_sigtramp") +
                                      ',' + ips_frame(3, "pocl_build")))
                .title,
            "SIGABRT in pocl_build");
}

TEST(AppleSignatures, ABadHeapAGpuResetAndADeadCompilerAreTheCases) {
  const std::string complaint =
      "w(71,0x1f0) malloc: Heap corruption detected, free list is damaged\n";
  const Failure dead{.status = Status::build_error,
                     .build_log = "error: CVMS_ERROR_COMPILER_FAILURE"};
  const std::pair<Failure, const char*> failures[] = {
      {reported_abort(ips_abort_in(2, "malloc_vreport")), "Heap corruption in kernel/a"},
      {reported_abort(ips_abort_in(3, "innocent"), complaint), "Heap corruption in kernel/a"},
      {reported_abort(ips_abort_in(3, "gpusGenerateCrashLog.cold.1")), "GPU reset in kernel/a"},
      {dead, "The compiler service dies on kernel/a"}};
  for (const auto& [failure, title] : failures) {
    EXPECT_EQ(signed_for(failure).title, title);
    EXPECT_NE(signed_for(failure).id, signed_for(failure, "kernel/b").id);
  }
  EXPECT_EQ(signed_for(dead).id, signed_for({.status = Status::api_error,
                                             .activity = {Phase::build, "clCreateKernel", "k"},
                                             .api_error = "CL_INVALID_KERNEL",
                                             .output = "Compiler encountered an internal error"})
                                     .id);
}

TEST(MachO, GivesItsUuidLibrariesAndExportsWhetherThinOrUniversal) {
  const auto words = [](const std::vector<std::uint32_t>& all) {
    return std::string(chars_of(all));
  };
  const std::string thin = words({0xfeedfacf, 0, 0, 6, 3, 80, 0, 0}) +
                           words({0x1b, 24, 0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c}) +
                           words({0xc, 32, 24, 0, 0, 0}) + std::string("/lib/a\0\0", 8) +
                           words({0x2, 24, 112, 2, 144, 12}) +
                           words({1, 0x0f, 0, 0, 7, 0x01, 0, 0}) +
                           std::string("\0_mine\0_its\0", 12);
  const std::string universal = words({0xbebafeca, 0x02000000, 0x07000001, 0, 0x30000000, 0, 0,
                                       0x0c000001, 0, 0x30000000, 0, 0}) +
                                thin;
  const TemporaryFolder folder;
  const auto opened = [&](const std::string& bytes) {
    write_file(folder.path() / "library", bytes);
    return supervisor::MachO(folder.path() / "library");
  };
  for (const std::string& bytes : {thin, universal}) {
    supervisor::MachO library = opened(bytes);
    EXPECT_EQ(library.uuid(), "000102030405060708090a0b0c0d0e0f");
    EXPECT_THAT(library.libraries(), ::testing::ElementsAre("/lib/a"));
    EXPECT_TRUE(library.exports("mine"));
    EXPECT_FALSE(library.exports("its"));
  }
  for (std::size_t length = 0; length < thin.size(); ++length)
    EXPECT_FALSE(opened(thin.substr(0, length)).exports("mine"));
}

}  // namespace
}  // namespace clbench::testing
