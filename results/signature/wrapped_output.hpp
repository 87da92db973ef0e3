#pragma once

// What terminals, shells and test runners add to the text that a program prints. Signature ids
// depend on these functions, so a change to them needs a new version of the rules.

#include <string>
#include <string_view>

namespace clbench::signatures {

/// Returns `text` without ANSI control sequences. It also removes them in the forms that test
/// runners write to XML, which cannot hold the escape character.
std::string without_colours(std::string_view text);

/// Returns the part of `output` before a shell, make or an interpreter first reports that a program
/// aborted. It returns all of `output` if there is no such report.
std::string_view before_abort_report(std::string_view output);

}  // namespace clbench::signatures
