#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clbench {

/// How reports show a family's results.
enum class FamilyLayout {
  rows,      ///< Each result is a row of its device's table.
  findings,  ///< The cases are set against the devices, and the detail of a pass is a finding.
  support,   ///< The rows also get a table of what each device claims, and whether that works.
};

/// What the cases whose ids match a glob try, as words that follow "It tries".
struct CasePurpose {
  std::string cases;
  std::string words;
};

/// What signatures and reports need to know of a family of cases.
///
/// The folder that makes the cases describes them in a file called `families.inc`, which holds
/// initialisers of this type. The build gathers those files, so that a failure gets the same
/// signature whether it was just seen or was read from a database of any release.
struct Family {
  std::string name;
  /// Each case has code of its own, so a failure in that code is signed with the case's id.
  /// Signature ids depend on this, so it never changes for a released family.
  bool own_code = false;
  /// A case may report tests of its own, whose ids start with its id and a slash.
  bool has_parts = false;
  /// A case's id does not come again in later runs.
  bool one_off_ids = false;
  FamilyLayout layout = FamilyLayout::rows;
  std::string heading;                ///< of its table, unless the layout is `rows`
  std::vector<CasePurpose> purposes;  ///< the first that matches a case describes it
};

/// Every family that a `families.inc` describes.
const std::vector<Family>& described_families();

/// The family of a case. One that nobody describes has the defaults.
const Family& family_for(std::string_view case_id);

/// What the case tries, as in CasePurpose; empty if its family does not say.
std::string purpose_of(const std::string& case_id);

}  // namespace clbench
