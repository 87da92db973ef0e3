#pragma once

#include <optional>
#include "harness/run/supervisor/supervisor.hpp"
#include "plans/device_facts.hpp"
#include "plans/plan.hpp"

namespace clbench::shrink {

/// Throws InputError, naming the package, if Oclgrind or its plugin is missing.
void require_tools();

/// Returns whether PATH has the program.
bool is_installed(const std::string& program);

/// Returns the source with no comment and no blank line, in clang-format's LLVM style. Where that
/// program is missing, the layout is clbench's own.
std::string formatted(supervisor::Supervisor& supervisor, std::string_view source);

/// With its macros and conditions resolved as on `device`. Nothing if `cc` cannot do that.
std::optional<std::string> preprocessed(supervisor::Supervisor& supervisor, const Program& program,
                                        const DeviceFacts& device);

}  // namespace clbench::shrink
