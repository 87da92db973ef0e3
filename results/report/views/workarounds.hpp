#pragma once

#include "results/report/document.hpp"
#include "results/workaround.hpp"

namespace clbench::report {

/// What to paste: an `export`, a build option, or a size of work-group.
std::string workaround_line(const Workaround& workaround);

/// The table, or a line that says that there is none.
Document workarounds_document(const std::vector<Workaround>& workarounds);

}  // namespace clbench::report
