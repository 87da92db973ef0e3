#include "harness/investigate/fuzz/campaign.hpp"

#include <algorithm>
#include <atomic>
#include <future>

#include "harness/investigate/fuzz/search.hpp"

namespace clbench::fuzz {
namespace {

class Campaign {
 public:
  Campaign(jobs::RunContext& context, const std::vector<FuzzedDevice>& devices,
           const CampaignOptions& options, const CampaignListener& listener)
      : devices_(devices), options_(options), listener_(listener), shares_(devices.size()) {
    for (const FuzzedDevice& device : devices)
      searches_.push_back(
          (options.of_calls ? call_search : kernel_search)(context, device, options));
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
    all.reserve(searches_.size());
    for (const auto& search : searches_) all.push_back(search->summary());
    return all;
  }

  /// Takes the device that has had the least time. A device that is no CPU takes one thread only,
  /// so that no input's hang is taken for another's.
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
    std::optional<std::size_t> started_on;
    std::function<Search::Tried()> try_input;
    try {
      for (std::optional<std::size_t> at; !is_over() && (at = enter(period));) {
        if (std::exchange(started_on, at) != at) try_input = searches_[*at]->start();
        const Stopwatch in_period;
        bool more = true;
        while (more && !is_over() && in_period.elapsed() < period) more = take(try_input());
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

  /// Tells the listener, and returns whether the device has more inputs.
  bool take(const Search::Tried& tried) {
    const std::lock_guard lock(mutex_);
    if (tried.finding) listener_.found(*tried.finding);
    if (clock_.elapsed() - reported_ > Seconds(1))
      listener_.progress(summaries(), reported_ = clock_.elapsed());
    return !tried.is_over;
  }

  const std::vector<FuzzedDevice>& devices_;
  const CampaignOptions& options_;
  const CampaignListener& listener_;
  std::vector<std::unique_ptr<Search>> searches_;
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
