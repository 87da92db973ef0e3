#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include <fmt/format.h>
#include "harness/run/supervisor/linux/procfs.hpp"
#include "results/store/store.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {

/// A case that builds no program, and so takes no time. The health check does not make its call.
inline constexpr const char* quick_case = "fill/api/f32/n:25";
inline constexpr const char* other_quick_case = "fill/api/c128/n:100001";
inline constexpr const char* kernel_case = "fill/plain/c64/n:25";

inline std::vector<Result> stored_results(const Sandbox& box) {
  const store::Store store = store::Store::open_to_read(box.path() / "bench.db");
  return store.listed_results(store.find_run("").id, store::Depth::evidence);
}

/// Runs `bench run` with these settings and flags, and reads its results from the database.
inline std::vector<Result> results_of(const Sandbox& box, const std::string& settings,
                                      const std::string& flags) {
  box.write("bench.toml", settings);
  const Finished finished = box.shell("bench run " + flags);
  EXPECT_TRUE(finished.status <= 1 || finished.err.ends_with("every case was skipped\n"))
      << finished.err;
  return stored_results(box);
}

/// One case's only attempt under the quirk driver.
inline Result quirky_result(const std::string& quirks, const std::string& flags = "",
                            const std::string& test = quick_case) {
  return results_of(Sandbox(), quirk_driver(quirks),
                    "--rounds 1 --retries 0 --case " + test + " " + flags)
      .at(0);
}

inline bool has_frame(const ThreadStack& thread, const std::string& symbol) {
  return std::ranges::any_of(thread.frames, [&](const Frame& frame) {
    return frame.symbol.find(symbol) != std::string::npos;
  });
}

/// Whether the condition comes to hold. The bound is there to end a failing test, not to time one.
template <class Condition>
bool eventually(Condition holds) {
  for (int tries = 0; tries < 3000 && !holds(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

inline bool is_gone(pid_t pid) {
  const std::string state = supervisor::field_of(supervisor::proc_file(pid, "status"), "State");
  return state.empty() || state.starts_with('Z');
}

/// A kernel test called `name`, whose one work-item is to leave 1 in `*out`. `more` ends its
/// header.
inline void write_kernel_test(const Sandbox& box, const std::string& name,
                              const std::string& body = "*out = 1;", const std::string& more = "") {
  box.write(
      name + ".cl",
      fmt::format("/*!\n[config]\nkernel_name: k\n[test]\narg_out: 0 buffer int[1] 1\n{}\n!*/\n"
                  "kernel void k(global int* out) {{ {} }}  // is-{}\n",
                  more, body, name));
}

inline constexpr const char* all_kernel_tests = "[[kernels]]\nfiles = ['*.cl']\n";

inline const Result& result_of(const std::vector<Result>& results, const std::string& id) {
  return results.at(
      static_cast<std::size_t>(std::ranges::find(results, id, &Result::case_id) - results.begin()));
}

inline std::string shell_entry(const std::string& name, const std::string& script,
                               const std::string& more = "") {
  return fmt::format("[[command]]\nname = '{}'\nargv = ['sh', '-c', '''{}''']\n{}\n", name, script,
                     more);
}

inline std::vector<Result> command_results(const Sandbox& box, const std::string& entries,
                                           const std::string& flags = "") {
  return results_of(box, pocl_driver() + entries, "--rounds 2 --retries 0 --suite user " + flags);
}

}  // namespace clbench::testing
