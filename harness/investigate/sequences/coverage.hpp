#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "plans/trace/trace.hpp"

namespace clbench::sequences {

/// Counts which of the table's calls and flags, and of a device's image formats, traces have used.
class Coverage {
 public:
  struct Share {
    std::string of;  ///< "calls", "flags" or "formats"
    std::size_t total = 0;
    std::vector<std::string> missed;

    std::size_t reached() const { return total - missed.size(); }
  };

  void add(const trace::Trace& trace);
  /// A format counts once for each type of image that the device lists it for.
  std::vector<Share> shares(const trace::DeviceInfo& device) const;

 private:
  std::set<trace::Function> functions_;
  std::map<std::string_view, trace::Word> flags_;  ///< by their C type
  std::set<std::array<trace::Word, 3>> formats_;
};

}  // namespace clbench::sequences
