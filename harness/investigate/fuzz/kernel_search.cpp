#include "harness/investigate/fuzz/search.hpp"
#include "harness/investigate/fuzz/triage.hpp"

namespace clbench::fuzz {
namespace {

class KernelSearch final : public Search {
 public:
  KernelSearch(jobs::RunContext& context, const FuzzedDevice& device,
               const CampaignOptions& options)
      : context_(context),
        device_(device),
        options_(options),
        log_(device, options.seed, options.most_inputs) {}

  std::function<Tried()> start() override {
    return
        [this, tester = std::make_shared<Tester>(context_, device_, options_.limits)]() -> Tried {
          const std::optional<Input> input = log_.next();
          if (!input) return {.is_over = true};
          if (!device_.facts().simulator) return {.finding = try_kernel(*tester, *input)};
          check_generator(*tester, *input);
          return {};
        };
  }

  DeviceSummary summary() const override { return log_.summary(); }

 private:
  std::optional<Finding> try_kernel(Tester& tester, const Input& input) {
    const auto failure = tester.try_warm(input.kernel, input.settings);
    if (failure && !signatures::has_signature(failure->status)) {
      if (failure->status != Status::skip)
        log_.add({UnblamedReason::error, input.kernel.seed, failure->detail});
      return std::nullopt;
    }
    log_.count_kernel();
    return failure ? triage(tester, log_, options_.policy, input, *failure) : std::nullopt;
  }

  /// On Oclgrind, it is the generator that is being tested.
  void check_generator(Tester& tester, const Input& input) {
    const auto [kind, detail] = tester.check(input.kernel);
    if (kind != KernelCheck::Kind::unrefereed) log_.count_kernel();
    if (kind != KernelCheck::Kind::valid)
      log_.add({kind == KernelCheck::Kind::disputed ? UnblamedReason::disputed
                                                    : UnblamedReason::unrefereed,
                input.kernel.seed, detail});
  }

  jobs::RunContext& context_;
  const FuzzedDevice& device_;
  const CampaignOptions& options_;
  DeviceLog log_;
};

}  // namespace

std::unique_ptr<Search> kernel_search(jobs::RunContext& context, const FuzzedDevice& device,
                                      const CampaignOptions& options) {
  return std::make_unique<KernelSearch>(context, device, options);
}

}  // namespace clbench::fuzz
