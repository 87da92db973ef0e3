#pragma once

#include "harness/cli/subcommand.hpp"
#include "harness/investigate/repro/reproducer.hpp"
#include "support/json.hpp"

namespace clbench::cli {

/// Prints what `repro` or `shrink` wrote. `fields` are added to the JSON.
void print_reproducer(const Invocation& invocation, const repro::Reproducer& reproducer,
                      const Json& fields = Json::object());

}  // namespace clbench::cli
