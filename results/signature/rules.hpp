#pragma once

#include "results/signature/signature.hpp"

namespace clbench::signatures {

/// The first version of the rules, which frame.hpp, stack.hpp and messages.hpp are part of.
Signature rules_1(const Failure& failure, std::string_view case_id,
                  std::span<const std::string> ignored_frames);

/// The second version, with last_words.hpp. It gives the first's id wherever that was sound.
Signature rules_2(const Failure& failure, std::string_view case_id,
                  std::span<const std::string> ignored_frames);

/// The third version, with wrapped_output.hpp. It applies the second to a failure without its
/// colours, and without a shell's report of its abort.
Signature rules_3(const Failure& failure, std::string_view case_id,
                  std::span<const std::string> ignored_frames);

}  // namespace clbench::signatures
