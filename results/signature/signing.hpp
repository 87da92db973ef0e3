#pragma once

#include "results/signature/signature.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clbench::signatures {

/// The id comes from `facts` alone, so titles can be reworded at any time.
Signature signed_as(Status status, const std::vector<std::string>& facts, std::string title);

/// Whose code was running: the same at every size and precision of a built-in workload.
struct Subject {
  std::string fact;
  std::string words;
};

Subject subject_of(const Failure& failure, std::string_view case_id);

/// Whether the case is a sequence of `bench fuzz --calls`. Its cure lists the features that it
/// needs.
bool is_generated_sequence(std::string_view case_id);

std::string with_message(const std::string& title, const std::string& message);

}  // namespace clbench::signatures
