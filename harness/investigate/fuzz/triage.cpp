#include "harness/investigate/fuzz/triage.hpp"

#include <fmt/format.h>

#include "harness/investigate/fuzz/confirmation.hpp"
#include "support/json.hpp"

namespace clbench::fuzz {
namespace {

class Triage {
 public:
  Triage(Tester& tester, DeviceLog& log, const Policy& policy, generator::Kernel kernel,
         Failure failure)
      : tester_(tester),
        log_(log),
        policy_(policy),
        kernel_(std::move(kernel)),
        failure_(std::move(failure)) {}

  /// The cheap questions come first, as most failures are of a bug that is already known.
  std::optional<Finding> run(std::size_t settings) {
    if (has_killed_device(tester_.runner(), failure_, case_id(), log_))
      return is_valid() ? logged({failure_}, 1) : std::nullopt;
    const bool has_own_signature = signature_with({}).id == signature_with({.construct = "x"}).id;
    std::optional<Cure> cure;
    if (has_own_signature) cure = log_.cure_of(signature_with({}).id);
    // Most timeouts are slow builds. Each question about one would cost as much again.
    const bool may_be_slow = failure_.status == Status::timeout && !log_.knows_a_hang();
    if (!has_own_signature && !may_be_slow) cure = quick_cure(settings);
    if (cure && log_.count_hit(signature_with(*cure).id, kernel_)) return std::nullopt;
    if (settings > 0 && !may_be_slow && !fails_with_no_setting(settings)) return std::nullopt;
    // The shrinker cannot tell that their order does not matter here, and would refuse the kernel.
    if (failure_.status == Status::wrong && still_fails_without("atomic exchanges"))
      cure = quick_cure(0);
    if (!is_valid()) return std::nullopt;

    const reproduce::Reproduction found = confirmed();
    const std::vector<Failure>& failures = found.failures;
    if (failures.empty()) return std::nullopt;
    // Alone, or with no setting, it may fail in another way, to which that cure says nothing.
    const bool changed = failures[0].status != failure_.status;
    failure_ = failures[0];
    if (changed || ((has_own_signature || may_be_slow) && !cure)) cure = quick_cure(0);
    if (found.rate().is_flaky()) {
      cure_ = {};  // a flaky failure passes by chance, whatever is changed
    } else if (cure) {
      cure_ = holds(*cure) ? *cure : Cure{};
    } else {
      cure_ = {.construct = needed_construct(tester_, kernel_, failure_.status)};
    }
    return logged(failures, found.attempts);
  }

 private:
  std::string case_id() const { return fmt::format("fuzz/{}", kernel_.seed); }

  signatures::Signature signature_with(const Cure& cure) const {
    Failure failure = failure_;
    failure.cure = cure;
    return signatures::signature_of(failure, case_id(), policy_);
  }

  void blame_nobody(UnblamedReason kind, std::string detail) {
    log_.add({kind, kernel_.seed, std::move(detail)});
  }

  /// Looks for a setting, or a construct that a known bug needs. If the kernel fails without all of
  /// those, it goes on without them, so that it shows one bug and not two.
  std::optional<Cure> quick_cure(std::size_t failed_settings) {
    if (auto cure = tester_.likely_cure(kernel_, failed_settings)) return cure;
    for (const std::string& suspect : log_.suspects()) {
      if (!kernel_.constructs.contains(suspect)) continue;
      generator::Kernel plainer = without(kernel_, {suspect});
      const auto failure = tester_.try_warm(plainer);
      if (!failure) return Cure{.construct = suspect};
      if (failure->status != failure_.status) continue;
      kernel_ = std::move(plainer);
      if (auto cure = tester_.likely_cure(kernel_)) return cure;
    }
    return std::nullopt;
  }

  /// If the kernel still fails without the construct, that plainer kernel takes its place.
  bool still_fails_without(const std::string& construct) {
    if (!kernel_.constructs.contains(construct)) return false;
    generator::Kernel plainer = without(kernel_, {construct});
    const auto failure = tester_.try_warm(plainer);
    if (!failure || failure->status != failure_.status) return false;
    kernel_ = std::move(plainer);
    return true;
  }

  bool fails_with_no_setting(std::size_t settings) {
    if (tester_.try_warm(kernel_)) return true;
    if (failure_.status != Status::timeout)
      blame_nobody(
          UnblamedReason::switched,
          fmt::format("with {}: {}", tester_.device().settings.at(settings - 1), failure_.detail));
    return false;
  }

  bool is_valid() {
    const auto [kind, detail] = tester_.check(kernel_);
    if (kind != KernelCheck::Kind::valid)
      blame_nobody(kind == KernelCheck::Kind::disputed ? UnblamedReason::disputed
                                                       : UnblamedReason::unrefereed,
                   detail);
    return kind == KernelCheck::Kind::valid;
  }

  /// Runs the kernel in new processes, and logs why if no driver can be blamed.
  reproduce::Reproduction confirmed() {
    reproduce::Reproduction found =
        confirm(failure_.status, 4, [&] { return tester_.try_alone(kernel_); });
    if (found.other) {
      blame_nobody(UnblamedReason::error, found.other->detail);
      return {};
    }
    // A warm worker has less time, so a kernel that is only slow is not worth a mention.
    if (found.failures.empty() && failure_.status != Status::timeout)
      blame_nobody(UnblamedReason::unconfirmed, failure_.detail);
    return found;
  }

  /// A warm worker's pass may be the luck of what its memory held, so a new cure is confirmed.
  bool holds(const Cure& cure) {
    return cure.setting.empty() || log_.cure_of(signature_with(cure).id) ||
           tester_.confirms({failure_, case_id(), {}, policy_}, kernel_, cure);
  }

  std::optional<Finding> logged(std::vector<Failure> failures, int attempts) {
    for (Failure& failure : failures) failure.cure = cure_;
    const Json parameters{{"seed", kernel_.seed}, {"without", kernel_.without}};
    Finding finding{signature_with(cure_),
                    cure_,
                    kernel_.seed,
                    kernel_,
                    {.case_id = case_id(),
                     .target = tester_.device().target,
                     .status = failure_.status,
                     .phase = failure_.activity.phase,
                     .detail = failure_.detail,
                     .fingerprint = fingerprint_of(kernel_.plan),
                     .attempts = attempts,
                     .failures = std::move(failures),
                     .plan = packed(kernel_.plan),
                     .parameters = json_text(parameters)}};
    return log_.add(finding) ? std::optional(std::move(finding)) : std::nullopt;
  }

  Tester& tester_;
  DeviceLog& log_;
  const Policy& policy_;
  generator::Kernel kernel_;
  Failure failure_;
  Cure cure_;
};

}  // namespace

std::optional<Finding> triage(Tester& tester, DeviceLog& log, const Policy& policy, Input input,
                              Failure failure) {
  return Triage(tester, log, policy, std::move(input.kernel), std::move(failure))
      .run(input.settings);
}

}  // namespace clbench::fuzz
