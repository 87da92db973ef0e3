#pragma once

#include "harness/config/settings.hpp"
#include "results/report/document.hpp"
#include "results/signature/groups.hpp"
#include "workloads/known_bugs.hpp"

namespace clbench::reproduce {

/// A failure that is one of the known bugs.
struct Recognised {
  std::string signature;
  workloads::KnownBug bug;
  std::vector<std::string> spared;  ///< the installed drivers that do not have it
};

/// Finds the known bugs by the signatures that each known bug states, and by those that its own
/// case has had in this database. It loads the drivers only if there is a match.
std::vector<Recognised> recognised(const config::Settings& settings, const store::Store& store,
                                   const std::vector<signatures::SignatureGroup>& groups);

report::Document known_bugs_document(const std::vector<Recognised>& matches);

/// The JSON of `crashes`, with a `known_bug` for each signature.
std::string with_known_bugs(const std::string& json, const std::vector<Recognised>& matches);

}  // namespace clbench::reproduce
