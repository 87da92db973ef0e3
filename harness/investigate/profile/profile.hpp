#pragma once

#include <filesystem>
#include <ostream>

#include "harness/run/matrix/run_matrix.hpp"
#include "results/report/verdicts/profile.hpp"

namespace clbench::profile {

/// What the user asked of `bench profile`.
struct ProfileRequest {
  std::filesystem::path recording;
  matrix::RunArguments run;  ///< Its selection names no case and no suite.
  bool has_warm_cache = false;
  bool is_serial = false;
  std::filesystem::path trace_file;  ///< empty for no timeline
};

struct StoredProfile {
  analysis::ProgramProfile program;  ///< It has at least one device.
  report::ProfileContext context;
};

/// Times the recording's calls on each selected device, and stores that as a run. Throws
/// InputError if the recording has no calls, or if there is no device to replay them on.
StoredProfile profile_recording(ProfileRequest request, const config::Settings& settings,
                                const std::filesystem::path& database, std::ostream& log,
                                bool log_is_terminal);

}  // namespace clbench::profile
