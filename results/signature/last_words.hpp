#pragma once

#include <string>
#include <string_view>

namespace clbench::signatures {

/// The names and words of a line, without its values, paths, addresses and punctuation.
std::string plain_words(std::string_view line);

/// The output's last line that has words and is no warning, or "".
std::string_view last_telling_line(std::string_view output);

/// `output` with nothing after the text of its last assertion on that line.
std::string with_bare_assertion(std::string output);

/// Whether the line is an error of an OpenCL compiler, and not of the host's.
bool is_compiler_error(std::string_view line);

/// The first error of an OpenCL compiler that is printed near the output's end, as
/// first_diagnostic gives it, or "".
std::string printed_diagnostic(std::string_view output);

/// A diagnostic less the name of the function in which the error was met.
std::string without_caller(std::string_view diagnostic);

}  // namespace clbench::signatures
