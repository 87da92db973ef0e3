#include "harness/investigate/fuzz/hunt.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>

#include "harness/investigate/fuzz/triage.hpp"

namespace clbench::fuzz {
namespace {

class Hunt {
 public:
  Hunt(jobs::RunContext& context, const std::vector<Ground>& grounds, const HuntOptions& options,
       const HuntListener& listener)
      : context_(context),
        grounds_(grounds),
        options_(options),
        listener_(listener),
        shares_(grounds.size()) {
    for (const Ground& ground : grounds)
      ledgers_.emplace_back(ground, options.seed, options.most_kernels);
  }

  std::vector<Tally> run() {
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < options_.threads; ++i)
      others.push_back(std::async([this] { work(); }));
    work();
    for (auto& other : others) other.get();
    return tallies();
  }

 private:
  struct Share {
    Seconds time{};  ///< spent on its ground, or promised to it
    int threads = 0;
    bool done = false;
  };

  bool is_over() const { return stopped_ || clock_.elapsed() >= options_.time; }

  std::vector<Tally> tallies() const {
    std::vector<Tally> all;
    for (const Ledger& ledger : ledgers_) all.push_back(ledger.tally());
    return all;
  }

  /// The ground that has had the least time. A device that is no CPU takes one thread only, so that
  /// no kernel's hang is taken for another's.
  std::optional<std::size_t> enter(Seconds stay) {
    const std::lock_guard lock(mutex_);
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      const bool is_full = shares_[i].threads > 0 && grounds_[i].facts().type != "cpu";
      if (!shares_[i].done && !is_full && (!best || shares_[i].time < shares_[*best].time))
        best = i;
    }
    if (best) shares_[*best].time += stay, ++shares_[*best].threads;
    return best;
  }

  void work() {
    // Long enough to pay for starting a ground's workers, which a thread keeps only while it is
    // there.
    const Seconds stay = std::min(Seconds(60), options_.time / std::ssize(grounds_));
    std::optional<Tester> tester;
    try {
      for (std::optional<std::size_t> at; !is_over() && (at = enter(stay));) {
        if (!tester || &tester->ground() != &grounds_[*at])
          tester.emplace(context_, grounds_[*at], options_.limits);
        const Stopwatch staying;
        bool more = true;
        while (more && !is_over() && staying.elapsed() < stay)
          more = try_next(*tester, ledgers_[*at]);
        const std::lock_guard lock(mutex_);
        Share& share = shares_[*at];
        share = {share.time + staying.elapsed() - stay, share.threads - 1, !more};
      }
    } catch (const supervisor::Interrupted&) {
      stopped_ = true;
    } catch (...) {
      stopped_ = true;
      throw;
    }
  }

  bool try_next(Tester& tester, Ledger& ledger) {
    std::optional<Draw> draw = ledger.next();
    if (!draw) return false;
    const auto finding = tester.ground().facts().simulator ? check_generator(tester, ledger, *draw)
                                                           : try_kernel(tester, ledger, *draw);
    const std::lock_guard lock(mutex_);
    if (finding) listener_.found(*finding);
    if (clock_.elapsed() - reported_ > Seconds(1))
      listener_.progress(tallies(), reported_ = clock_.elapsed());
    return true;
  }

  std::optional<Finding> try_kernel(Tester& tester, Ledger& ledger, const Draw& draw) const {
    const auto failure = tester.try_warm(draw.kernel, draw.rung);
    if (failure && !signatures::has_signature(failure->status)) {
      if (failure->status != Status::skip)
        ledger.add({Doubt::error, draw.kernel.seed, failure->detail});
      return std::nullopt;
    }
    ledger.count_kernel();
    return failure ? triage(tester, ledger, options_.policy, draw, *failure) : std::nullopt;
  }

  /// On Oclgrind, it is the generator that is being tested.
  static std::optional<Finding> check_generator(Tester& tester, Ledger& ledger, const Draw& draw) {
    const auto [kind, detail] = tester.ask_oclgrind(draw.kernel);
    if (kind != Ruling::Kind::unrefereed) ledger.count_kernel();
    if (kind != Ruling::Kind::valid)
      ledger.add({kind == Ruling::Kind::disputed ? Doubt::disputed : Doubt::unrefereed,
                  draw.kernel.seed, detail});
    return std::nullopt;
  }

  jobs::RunContext& context_;
  const std::vector<Ground>& grounds_;
  const HuntOptions& options_;
  const HuntListener& listener_;
  std::deque<Ledger> ledgers_;
  std::vector<Share> shares_;
  const Stopwatch clock_;
  Seconds reported_{};
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
};

}  // namespace

std::vector<Tally> hunt(jobs::RunContext& context, const std::vector<Ground>& grounds,
                        const HuntOptions& options, const HuntListener& listener) {
  return Hunt(context, grounds, options, listener).run();
}

}  // namespace clbench::fuzz
