#include "plans/device_facts.hpp"

#include <algorithm>

namespace clbench {

bool DeviceFacts::has(const std::string& extension) const {
  return std::ranges::find(extensions, extension) != extensions.end();
}

}  // namespace clbench
