#pragma once

#include <vector>

#include "harness/cli/subcommand.hpp"

namespace clbench::cli {

/// In the order of `bench --help`.
std::vector<Subcommand> all_subcommands();

// Each is in the file of its name.
Subcommand diagnose_command();
Subcommand doctor_command();
Subcommand devices_command();
Subcommand list_command();
Subcommand run_command();
Subcommand record_command();
Subcommand replay_command();
Subcommand validate_command();
Subcommand profile_command();
Subcommand runs_command();
Subcommand show_command();
Subcommand compare_command();
Subcommand crashes_command();
Subcommand repro_command();
Subcommand retest_command();
Subcommand shrink_command();
Subcommand fuzz_command();
Subcommand workaround_command();
Subcommand files_command();
Subcommand history_command();
Subcommand exclude_command();
Subcommand gate_command();
Subcommand report_command();
Subcommand merge_command();
Subcommand export_command();
Subcommand manual_command();

}  // namespace clbench::cli
