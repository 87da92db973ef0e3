#pragma once

#include "harness/capture/calls/log.hpp"

struct _cl_icd_dispatch;  // NOLINT(bugprone-reserved-identifier): it is the loader's name.

namespace clbench::calls {

/// Puts the recorder in front of every entry of `table`, so that the calls which the entries make
/// themselves are not recorded. Its own queries go to `driver`. It may be called once in a process,
/// and throws std::system_error if the log cannot be made.
void record_calls(_cl_icd_dispatch& table, const _cl_icd_dispatch& driver, LogLimits limits,
                  bool watches_host);

}  // namespace clbench::calls
