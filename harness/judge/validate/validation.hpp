#pragma once

// What `bench validate` finds in one run of a program.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/judge/validate/places.hpp"
#include "results/policy.hpp"

namespace clbench::validate {

/// A call, or an access by the host, that a finding is about.
struct Occurrence {
  std::uint64_t number = 0;  ///< as `bench show --calls` prints it
  std::string function;      ///< empty for something that the host did between calls
  std::string text;          ///< the call with its arguments
  Place place;
};

/// One mistake in the program's source, however often it was made.
struct Finding {
  std::string kind;
  bool is_error = false;      ///< It is certain. Any other finding is a warning.
  bool is_undefined = false;  ///< It is an error after which a driver may do anything.
  std::string message;        ///< of the first time that it was made
  Occurrence call;
  std::optional<Occurrence> other;
  std::string rule;
  std::string section;  ///< of the OpenCL API specification
  std::string mend;
  std::uint64_t count = 1;
  std::string signature;                   ///< It survives edits that only move lines.
  std::optional<Expectation> accepted_by;  ///< the user's `[[expect]]` entry
};

struct Validation {
  std::vector<Finding> findings;  ///< errors first, and otherwise in the order of the calls
  std::uint64_t calls = 0;
  std::uint64_t calls_left_out = 0;
  std::string program_end;         ///< how the program failed; empty if it did not
  std::vector<std::string> notes;  ///< what could not be checked, and why

  /// Whether there is an error that the user has not accepted.
  bool has_error() const;
  /// Returns the first error that frees a driver from blame, or null.
  const Finding* first_undefined() const;
};

}  // namespace clbench::validate
