#pragma once

#include <map>
#include "harness/judge/reference/traits.hpp"
#include "plans/device_pool.hpp"

namespace clbench::referee {

/// Where the numbers are in a launch's memory.
struct Layouts {
  std::vector<Layout> buffers;
  std::map<std::size_t, Layout> values;  ///< by argument
};

/// Asks a compiler how types lie in memory, once for each.
class LayoutFinder {
 public:
  /// `observation` is the witness's, of this plan. Without a witness, the data itself must tell.
  Layouts layouts_of(const Plan& plan, const Traits& traits, const Observation& observation,
                     DevicePool& pool, const PoolDevice* witness);

 private:
  std::optional<Layout> layout_of(std::string type, const Program& program, DevicePool& pool,
                                  const PoolDevice& witness);

  std::map<std::pair<std::string, std::string>, std::optional<Layout>> known_;
};

}  // namespace clbench::referee
