#include "results/run.hpp"

#include <algorithm>

#include "support/hash.hpp"

namespace clbench {

int shard_of(const std::string& case_id, int shard_count) {
  return 1 + static_cast<int>(hash64(case_id) % static_cast<std::uint64_t>(shard_count));
}

std::vector<int> missing_shards(const Run& run) {
  std::vector<int> missing;
  for (int index = 1; index <= run.shard.count; ++index) {
    if (std::ranges::count(run.parts, index, &RunPart::shard_index) == 0) missing.push_back(index);
  }
  return missing;
}

}  // namespace clbench
