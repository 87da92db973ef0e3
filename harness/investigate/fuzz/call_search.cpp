#include "harness/investigate/fuzz/call_triage.hpp"
#include "harness/investigate/fuzz/search.hpp"

namespace clbench::fuzz {
namespace {

class CallSearch final : public Search {
 public:
  CallSearch(jobs::RunContext& context, const FuzzedDevice& device, const CampaignOptions& options)
      : context_(context),
        device_(device),
        options_(options),
        log_(options.seed, options.most_inputs) {
    try {
      info_ = jobs::Runner(context, device.driver, device.index, options.limits).device_info();
    } catch (const InputError& error) {
      log_.give_up(error.what());
    }
  }

  std::function<Tried()> start() override {
    return [this,
            tester = std::make_shared<CallTester>(context_, device_, options_.limits)]() -> Tried {
      const std::optional<std::uint64_t> seed = log_.next_seed();
      return {!seed, seed ? try_seed(*tester, *seed) : std::nullopt};
    };
  }

  DeviceSummary summary() const override { return log_.summary(info_); }

 private:
  std::optional<Finding> try_seed(CallTester& tester, std::uint64_t seed) {
    const std::shared_ptr<const CallLog::Avoided> avoided = log_.avoided();
    sequences::Sequence sequence = sequences::generate(seed, info_, *avoided);
    std::optional<Failure> failure = tester.try_warm(probed(sequence.calls, Patience::searching));
    if (failure && failure->status == Status::error) {
      log_.add({UnblamedReason::error, seed, failure->detail});
      return std::nullopt;
    }
    log_.count_sequence(sequence.calls);
    if (!failure) return std::nullopt;
    return triage(tester, log_, options_.policy, info_,
                  {seed, std::move(sequence.script), *avoided, std::move(*failure)});
  }

  jobs::RunContext& context_;
  const FuzzedDevice& device_;
  const CampaignOptions& options_;
  trace::DeviceInfo info_;
  CallLog log_;
};

}  // namespace

std::unique_ptr<Search> call_search(jobs::RunContext& context, const FuzzedDevice& device,
                                    const CampaignOptions& options) {
  return std::make_unique<CallSearch>(context, device, options);
}

}  // namespace clbench::fuzz
