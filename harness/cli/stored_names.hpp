#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/cli/subcommand.hpp"
#include "results/store/store.hpp"

namespace clbench::cli {

/// Throws InputError, with a suggestion, for a glob given to `flag` that matches none of `names`.
void require_matches(std::string_view flag, const std::vector<std::string>& globs,
                     const std::vector<std::string>& names);

/// The same for `--driver` and `--case`, among all that the store holds.
void require_stored(const store::Store& store, const std::vector<std::string>& drivers,
                    const std::vector<std::string>& cases);

/// The flags that lead another command to this one's settings and database, each after a space.
/// Those that it would find by itself are left out.
std::string file_flags(const Invocation& invocation);

}  // namespace clbench::cli
