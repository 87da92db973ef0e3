#include "results/family.hpp"

#include <algorithm>

#include "results/names.hpp"
#include "support/text.hpp"

namespace clbench {

const std::vector<Family>& described_families() {
  static const std::vector<Family> families = {
#include <described_families.inc>
  };
  return families;
}

const Family& family_for(std::string_view case_id) {
  static const Family undescribed;
  const std::vector<Family>& families = described_families();
  const auto found = std::ranges::find(families, family_of(case_id), &Family::name);
  return found == families.end() ? undescribed : *found;
}

std::string purpose_of(const std::string& case_id) {
  for (const CasePurpose& purpose : family_for(case_id).purposes) {
    if (glob_matches(purpose.cases, case_id)) return purpose.words;
  }
  return "";
}

}  // namespace clbench
