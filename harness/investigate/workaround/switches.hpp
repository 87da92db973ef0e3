#pragma once

#include "results/workaround.hpp"

namespace clbench::workaround {

/// The build options and documented variables that are worth trying on a platform.
std::vector<Workaround> switches_for(const std::string& platform);

/// The variables that each turn off one part of the platform's compiler, the smallest part first.
std::vector<std::pair<std::string, std::string>> ladder_for(const std::string& platform);

}  // namespace clbench::workaround
