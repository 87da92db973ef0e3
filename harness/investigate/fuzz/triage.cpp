#include "harness/investigate/fuzz/triage.hpp"

#include <fmt/format.h>

#include "harness/run/jobs/health.hpp"
#include "support/json.hpp"

namespace clbench::fuzz {
namespace {

class Triage {
 public:
  Triage(Tester& tester, Ledger& ledger, const Policy& policy, generator::Kernel kernel,
         Failure failure)
      : tester_(tester),
        ledger_(ledger),
        policy_(policy),
        kernel_(std::move(kernel)),
        failure_(std::move(failure)) {}

  /// The cheap questions come first, as most failures are of a bug that is already known.
  std::optional<Finding> run(std::size_t rung) {
    if (has_killed_device()) return is_valid() ? entered({failure_}, 1) : std::nullopt;
    const bool has_own_signature = signature_with({}).id == signature_with({.construct = "x"}).id;
    std::optional<Cure> cure;
    if (has_own_signature) cure = ledger_.cure_of(signature_with({}).id);
    // Most timeouts are slow builds. Each question about one would cost as much again.
    const bool may_be_slow = failure_.status == Status::timeout && !ledger_.knows_a_hang();
    if (!has_own_signature && !may_be_slow) cure = quick_cure(rung);
    if (cure && ledger_.count_hit(signature_with(*cure).id, kernel_)) return std::nullopt;
    if (rung > 0 && !may_be_slow && !fails_with_no_switch(rung)) return std::nullopt;
    // The shrinker cannot tell that their order does not matter here, and would refuse the kernel.
    if (failure_.status == Status::wrong && still_fails_without("atomic exchanges"))
      cure = quick_cure(0);
    if (!is_valid()) return std::nullopt;

    auto [failures, attempts] = confirmations();
    if (failures.empty()) return std::nullopt;
    // Alone, or with no switch, it may fail in another way, to which that cure says nothing.
    const bool changed = failures[0].status != failure_.status;
    failure_ = failures[0];
    if (changed || ((has_own_signature || may_be_slow) && !cure)) cure = quick_cure(0);
    if (std::ssize(failures) < attempts) {
      cure_ = {};  // a flaky failure passes by chance, whatever is changed
    } else if (cure) {
      cure_ = holds(*cure) ? *cure : Cure{};
    } else {
      cure_ = {.construct = needed_construct(tester_, kernel_, failure_.status)};
    }
    return entered(std::move(failures), attempts);
  }

 private:
  std::string case_id() const { return fmt::format("fuzz/{}", kernel_.seed); }

  signatures::Signature signature_with(const Cure& cure) const {
    Failure failure = failure_;
    failure.cure = cure;
    return signatures::signature_of(failure, case_id(), policy_);
  }

  void doubt(Doubt kind, std::string detail) {
    ledger_.add({kind, kernel_.seed, std::move(detail)});
  }

  bool has_killed_device() {
    if (tester_.ground().facts().type == "cpu" || !jobs::may_kill_device(failure_) ||
        tester_.device_answers())
      return false;
    ledger_.give_up(fmt::format("the device stopped answering after {}", case_id()));
    return true;
  }

  /// A switch, or a construct that a known bug needs. If the kernel fails without all of those, it
  /// goes on without them, so that it shows one bug and not two.
  std::optional<Cure> quick_cure(std::size_t failed_rung) {
    if (const std::size_t rung = curing_rung(tester_, kernel_, failed_rung))
      return tester_.ground().cure_at(rung);
    for (const std::string& suspect : ledger_.suspects()) {
      if (!kernel_.constructs.contains(suspect)) continue;
      generator::Kernel plainer = without(kernel_, {suspect});
      const auto failure = tester_.try_warm(plainer, 0);
      if (!failure) return Cure{.construct = suspect};
      if (failure->status != failure_.status) continue;
      kernel_ = std::move(plainer);
      if (const std::size_t rung = curing_rung(tester_, kernel_, 0))
        return tester_.ground().cure_at(rung);
    }
    return std::nullopt;
  }

  /// If so, it goes on without.
  bool still_fails_without(const std::string& construct) {
    if (!kernel_.constructs.contains(construct)) return false;
    generator::Kernel plainer = without(kernel_, {construct});
    const auto failure = tester_.try_warm(plainer, 0);
    if (!failure || failure->status != failure_.status) return false;
    kernel_ = std::move(plainer);
    return true;
  }

  bool fails_with_no_switch(std::size_t rung) {
    if (tester_.try_warm(kernel_, 0)) return true;
    if (failure_.status != Status::timeout)
      doubt(Doubt::switched,
            fmt::format("with {}: {}", tester_.ground().switches.at(rung - 1), failure_.detail));
    return false;
  }

  bool is_valid() {
    const auto [kind, detail] = tester_.ask_oclgrind(kernel_);
    if (kind != Ruling::Kind::valid)
      doubt(kind == Ruling::Kind::disputed ? Doubt::disputed : Doubt::unrefereed, detail);
    return kind == Ruling::Kind::valid;
  }

  /// The failures of two attempts alone, or of four if the first ones pass. A hang gets one.
  std::pair<std::vector<Failure>, int> confirmations() {
    std::vector<Failure> failures;
    const bool hangs = failure_.status == Status::timeout;
    int attempts = 0;
    while (attempts < (hangs ? 1 : failures.empty() ? 4 : 2)) {
      const jobs::Outcome outcome = tester_.try_alone(kernel_, 0);
      ++attempts;
      if (!outcome.failure) continue;
      if (!signatures::has_signature(outcome.status())) {
        doubt(Doubt::error, outcome.failure->detail);
        return {};
      }
      failures.push_back(*outcome.failure);
    }
    // A warm worker has less time, so a kernel that is only slow is no doubt at all.
    if (failures.empty() && !hangs) doubt(Doubt::unconfirmed, failure_.detail);
    return {failures, attempts};
  }

  /// A warm worker's pass may be the luck of what its memory held.
  bool holds(const Cure& cure) {
    return cure.setting.empty() || ledger_.cure_of(signature_with(cure).id) ||
           !tester_.try_alone(kernel_, tester_.ground().rung_of(cure)).failure;
  }

  std::optional<Finding> entered(std::vector<Failure> failures, int attempts) {
    for (Failure& failure : failures) failure.cure = cure_;
    const Json parameters{{"seed", kernel_.seed}, {"without", kernel_.without}};
    Finding finding{signature_with(cure_),
                    cure_,
                    kernel_,
                    {.case_id = case_id(),
                     .target = tester_.ground().target,
                     .status = failure_.status,
                     .phase = failure_.activity.phase,
                     .detail = failure_.detail,
                     .fingerprint = fingerprint_of(kernel_.plan),
                     .attempts = attempts,
                     .failures = std::move(failures),
                     .plan = packed(kernel_.plan),
                     .parameters = json_text(parameters)}};
    return ledger_.add(finding) ? std::optional(std::move(finding)) : std::nullopt;
  }

  Tester& tester_;
  Ledger& ledger_;
  const Policy& policy_;
  generator::Kernel kernel_;
  Failure failure_;
  Cure cure_;
};

}  // namespace

std::optional<Finding> triage(Tester& tester, Ledger& ledger, const Policy& policy, Draw draw,
                              Failure failure) {
  return Triage(tester, ledger, policy, std::move(draw.kernel), std::move(failure)).run(draw.rung);
}

}  // namespace clbench::fuzz
