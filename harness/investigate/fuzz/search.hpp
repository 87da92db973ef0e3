#pragma once

#include <memory>

#include "harness/investigate/fuzz/campaign.hpp"

namespace clbench::fuzz {

/// The search for bugs on one device. Any thread may use it.
class Search {
 public:
  struct Tried {
    bool is_over = false;            ///< there was no input left to try
    std::optional<Finding> finding;  ///< a bug's first example, or a smaller one
  };

  virtual ~Search() = default;

  /// Returns a function that tries one input at each call. It has workers of its own, and one
  /// thread may use it.
  virtual std::function<Tried()> start() = 0;
  virtual DeviceSummary summary() const = 0;
};

std::unique_ptr<Search> kernel_search(jobs::RunContext& context, const FuzzedDevice& device,
                                      const CampaignOptions& options);
std::unique_ptr<Search> call_search(jobs::RunContext& context, const FuzzedDevice& device,
                                    const CampaignOptions& options);

}  // namespace clbench::fuzz
