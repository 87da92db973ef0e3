#include "harness/investigate/fuzz/campaign.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>

#include "harness/investigate/fuzz/triage.hpp"

namespace clbench::fuzz {
namespace {

class Campaign {
 public:
  Campaign(jobs::RunContext& context, const std::vector<FuzzedDevice>& devices,
           const CampaignOptions& options, const CampaignListener& listener)
      : context_(context),
        devices_(devices),
        options_(options),
        listener_(listener),
        shares_(devices.size()) {
    for (const FuzzedDevice& device : devices)
      logs_.emplace_back(device, options.seed, options.most_kernels);
  }

  std::vector<DeviceSummary> run() {
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < options_.threads; ++i)
      others.push_back(std::async([this] { work(); }));
    work();
    for (auto& other : others) other.get();
    return summaries();
  }

 private:
  struct Share {
    Seconds time{};  ///< spent on its device, or promised to it
    int threads = 0;
    bool done = false;
  };

  bool is_over() const { return stopped_ || clock_.elapsed() >= options_.time; }

  std::vector<DeviceSummary> summaries() const {
    std::vector<DeviceSummary> all;
    for (const DeviceLog& log : logs_) all.push_back(log.summary());
    return all;
  }

  /// Takes the device that has had the least time. A device that is no CPU takes one thread only,
  /// so that no kernel's hang is taken for another's.
  std::optional<std::size_t> enter(Seconds period) {
    const std::lock_guard lock(mutex_);
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      const bool is_full = shares_[i].threads > 0 && devices_[i].facts().type != "cpu";
      if (!shares_[i].done && !is_full && (!best || shares_[i].time < shares_[*best].time))
        best = i;
    }
    if (best) shares_[*best].time += period, ++shares_[*best].threads;
    return best;
  }

  void work() {
    // A thread spends long enough on one device to pay for starting its workers.
    const Seconds period = std::min(Seconds(60), options_.time / std::ssize(devices_));
    std::optional<Tester> tester;
    try {
      for (std::optional<std::size_t> at; !is_over() && (at = enter(period));) {
        if (!tester || &tester->device() != &devices_[*at])
          tester.emplace(context_, devices_[*at], options_.limits);
        const Stopwatch in_period;
        bool more = true;
        while (more && !is_over() && in_period.elapsed() < period)
          more = try_next(*tester, logs_[*at]);
        const std::lock_guard lock(mutex_);
        Share& share = shares_[*at];
        share = {share.time + in_period.elapsed() - period, share.threads - 1, !more};
      }
    } catch (const supervisor::Interrupted&) {
      stopped_ = true;
    } catch (...) {
      stopped_ = true;
      throw;
    }
  }

  bool try_next(Tester& tester, DeviceLog& log) {
    std::optional<Input> input = log.next();
    if (!input) return false;
    const auto finding = tester.device().facts().simulator ? check_generator(tester, log, *input)
                                                           : try_kernel(tester, log, *input);
    const std::lock_guard lock(mutex_);
    if (finding) listener_.found(*finding);
    if (clock_.elapsed() - reported_ > Seconds(1))
      listener_.progress(summaries(), reported_ = clock_.elapsed());
    return true;
  }

  std::optional<Finding> try_kernel(Tester& tester, DeviceLog& log, const Input& input) const {
    const auto failure = tester.try_warm(input.kernel, input.settings);
    if (failure && !signatures::has_signature(failure->status)) {
      if (failure->status != Status::skip)
        log.add({UnblamedReason::error, input.kernel.seed, failure->detail});
      return std::nullopt;
    }
    log.count_kernel();
    return failure ? triage(tester, log, options_.policy, input, *failure) : std::nullopt;
  }

  /// On Oclgrind, it is the generator that is being tested.
  static std::optional<Finding> check_generator(Tester& tester, DeviceLog& log,
                                                const Input& input) {
    const auto [kind, detail] = tester.check(input.kernel);
    if (kind != KernelCheck::Kind::unrefereed) log.count_kernel();
    if (kind != KernelCheck::Kind::valid)
      log.add({kind == KernelCheck::Kind::disputed ? UnblamedReason::disputed
                                                   : UnblamedReason::unrefereed,
               input.kernel.seed, detail});
    return std::nullopt;
  }

  jobs::RunContext& context_;
  const std::vector<FuzzedDevice>& devices_;
  const CampaignOptions& options_;
  const CampaignListener& listener_;
  std::deque<DeviceLog> logs_;
  std::vector<Share> shares_;
  const Stopwatch clock_;
  Seconds reported_{};
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
};

}  // namespace

std::vector<DeviceSummary> run_campaign(jobs::RunContext& context,
                                        const std::vector<FuzzedDevice>& devices,
                                        const CampaignOptions& options,
                                        const CampaignListener& listener) {
  return Campaign(context, devices, options, listener).run();
}

}  // namespace clbench::fuzz
