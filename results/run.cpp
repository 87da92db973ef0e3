#include "results/run.hpp"

#include "support/hash.hpp"

namespace clbench {

int shard_of(const std::string& case_id, int shard_count) {
  return 1 + static_cast<int>(hash64(case_id) % static_cast<std::uint64_t>(shard_count));
}

}  // namespace clbench
