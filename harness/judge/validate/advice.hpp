#pragma once

#include <string_view>

#include "harness/judge/model/expectation.hpp"

namespace clbench::validate {

/// The rule that a kind of mistake breaks, and how to mend it. Both are whole sentences.
struct Advice {
  std::string_view rule;
  std::string_view mend;
};

Advice advice_for(model::Mistake mistake);

}  // namespace clbench::validate
