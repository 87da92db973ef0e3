#pragma once

#include "results/failure.hpp"
#include "results/report/document.hpp"

namespace clbench::report {

/// Stacks as a debugger prints them, busy threads first. Repeated frames and threads are folded.
std::string stacks_text(const std::vector<ThreadStack>& threads);

/// One failed attempt: what happened and where, its stacks and its logs.
Document evidence_document(const Failure& failure);

}  // namespace clbench::report
