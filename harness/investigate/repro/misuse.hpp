#pragma once

#include "harness/investigate/repro/reproducer.hpp"

namespace clbench::repro {

/// If the failure is a `[[command]]`'s, validates that program on the failing driver, and adds the
/// outcome to the report's findings. Throws InputError, with the mistake, if the program's own
/// misuse can explain the failure. Unless it `may_run`, the report only says that nothing was
/// checked. No Supervisor may be alive.
void rule_out_misuse(const config::Settings& settings, bool may_run, Reproducer& reproducer,
                     std::ostream& log);

}  // namespace clbench::repro
