#pragma once

// What drivers print, less what changes from run to run.

#include <string>
#include <string_view>

namespace clbench::signatures {

/// `line` with paths as "<file>" and numbers and addresses as "N". Digits inside a name stay.
std::string scrubbed(std::string_view line);

/// A build log's first error, without its place, or "".
std::string first_diagnostic(std::string_view build_log);

/// The last assertion, panic, uncaught exception or fatal error in a process's output, or "".
std::string fatal_message(std::string_view output);

/// Whether the output ends with one of glibc's complaints about its heap.
bool tells_of_bad_heap(std::string_view output);

/// Whether Apple's compiler, which runs in a process of its own, is said to have died.
bool tells_of_dead_compiler(std::string_view text);

}  // namespace clbench::signatures
