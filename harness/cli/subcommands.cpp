#include "harness/cli/subcommands.hpp"

namespace clbench::cli {

std::vector<Subcommand> all_subcommands() {
  return {
      diagnose_command(),   doctor_command(), devices_command(), list_command(),
      run_command(),        record_command(), replay_command(),  validate_command(),
      profile_command(),    runs_command(),   show_command(),    compare_command(),
      crashes_command(),    repro_command(),  retest_command(),  shrink_command(),
      workaround_command(), fuzz_command(),   files_command(),   history_command(),
      exclude_command(),    gate_command(),   report_command(),  merge_command(),
      export_command(),     manual_command(),
  };
}

}  // namespace clbench::cli
