// A launch's source as its lines are numbered in messages: straight through all the units of the
// program, whatever `#line` directives they hold.
#pragma once

#include <string>
#include "plans/plan.hpp"
#include "plans/simulation.hpp"

namespace clbench::referee {

/// Returns the source with a number before each line. Throws InputError if it has no source.
std::string numbered_source(const Program& program);

/// Returns the text of a line without the space around it, or nothing if there is no such line.
std::string line_text(const Program& program, unsigned line);

/// Returns "line 12 (`a[i] = b;`)".
std::string quoted_line(const Program& program, unsigned line);

/// Returns a diagnostic as a clause that shows its lines.
std::string description_of(const Diagnostic& diagnostic, const Program& program);

/// Returns the program with `prelude` before each unit, and its lines numbered as above.
Program with_prelude(Program program, const std::string& prelude);

}  // namespace clbench::referee
