#pragma once

#include <sys/types.h>

#include <set>
#include <string_view>
#include <vector>

namespace clbench::supervisor {

/// These processes and all their descendants.
std::set<pid_t> trees_of(std::vector<pid_t> roots);

/// Kills every process whose environment holds an entry that starts with `mark`, and its group.
/// In `shared_session` the groups are spared, because they hold the user's other processes too.
void kill_marked(std::string_view mark, pid_t shared_session);

}  // namespace clbench::supervisor
