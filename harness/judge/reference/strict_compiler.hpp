// Clang, inside Oclgrind, as a compiler that accepts only what the standard does.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include "plans/device_pool.hpp"

namespace clbench::referee {

/// One complaint of the strict compiler's.
struct Violation {
  unsigned line = 0;
  unsigned column = 0;
  std::string message;
};

/// Returns the errors in a log of Clang's.
std::vector<Violation> violations_in(std::string_view log);

/// Returns the directives that make errors of what C99 forbids and Clang only warns of.
std::string constraint_directives();

/// Returns a directive for each warning of undefined behaviour or of an extension. Real programs
/// break some of these harmlessly, so a caller chooses among them.
std::vector<std::string> warning_directives();

/// Builds the program on Oclgrind with `directives` before it, and returns its errors.
std::vector<Violation> build_strictly(DevicePool& pool, const Program& program,
                                      const std::string& directives);

/// Returns the violation that a driver's refusal is about, if the log names its line or its cause.
std::optional<Violation> violation_behind(const Failure& refusal, const Program& program,
                                          const std::vector<Violation>& violations);

/// Returns the source with a cast wherever a violation is a conversion between pointers.
std::string with_pointer_casts(std::string source, const std::vector<Violation>& violations);

}  // namespace clbench::referee
