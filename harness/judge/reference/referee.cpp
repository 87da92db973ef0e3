#include "harness/judge/reference/referee.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <future>
#include <set>
#include "harness/judge/reference/leeway.hpp"
#include "plans/build_options.hpp"
#include "plans/device_limits.hpp"
#include "results/signature/stack.hpp"

namespace clbench::referee {
namespace {

using Platforms = std::set<std::string>;

/// What one witness, or the hearsay, says.
struct Voice {
  std::string name;
  std::string platform;  ///< builds of one driver share their bugs, so each platform has one vote
  const PoolDevice* witness = nullptr;
  Observation observation;

  bool passed() const { return !observation.failure; }
  bool is_simulator() const { return witness != nullptr && witness->facts.simulator; }
  Status status() const { return passed() ? Status::pass : observation.failure->status; }
  /// The simulator's own crashes and slowness say nothing of a kernel.
  bool failed() const {
    if (is_simulator())
      return status() == Status::build_error ||
             (status() == Status::api_error &&
              observation.failure->activity.phase == Phase::launch);
    return !passed() && status() != Status::skip && status() != Status::error;
  }
  bool built() const {
    return passed() ||
           (observation.failure->activity.phase > Phase::build && status() != Status::error);
  }
};

/// Its race detector takes about a hundred bytes for each of the kernel's.
bool suits_simulator(const Plan& plan) {
  double items = 1;
  for (const Step& step : plan.steps) {
    for (const std::size_t size : std::get<Launch>(step).global) items *= static_cast<double>(size);
  }
  return items <= 0x1p22 && device_bytes(plan) <= 16 << 20;
}

/// Whether the program could be the cause, as it cannot be of a compiler's crash.
bool is_in_kernel(const Failure& failure) {
  if (failure.mismatch) return true;
  if (failure.activity.phase <= Phase::build ||
      (failure.status != Status::crash && failure.status != Status::timeout))
    return false;
  using Kind = signatures::FaultSite::Kind;
  const Kind site = (failure.status == Status::crash ? signatures::crash_site(failure, {})
                                                     : signatures::hang_site(failure, {}))
                        .kind;
  return site != Kind::driver && site != Kind::recursion;
}

/// The work on one plan.
class Hearing {
 public:
  Hearing(Plan plan, DevicePool& pool, LayoutFinder& finder)
      : ruling_{std::move(plan)}, pool_(pool), finder_(finder), traits_(traits_of(plan_)) {}

  Ruling rule(const std::optional<Hearsay>& hearsay, bool cpus_only) && {
    plan_.timed &= !traits_.keeps_state;
    if (!hear_simulator()) return std::move(ruling_);
    hear_drivers(cpus_only);
    if (hearsay) built_on_.insert(hearsay->platform);
    if (!weigh_failures() || plan_.steps.empty()) return std::move(ruling_);
    // What it left there depends on the launches before it.
    if (hearsay && !hearsay->buffers.empty() && !traits_.keeps_state)
      voices_.push_back(
          {"the recording", hearsay->platform, nullptr, {.buffers = hearsay->buffers}});
    std::erase_if(voices_, [](const Voice& voice) { return !voice.passed(); });
    if (voices_.empty()) {
      plan_.oracle.doubt = "it ran, but nothing could say what it should give";
    } else {
      weigh_outputs();
    }
    return std::move(ruling_);
  }

 private:
  Observation ask(const PoolDevice& witness, const Plan& plan,
                  CheckLevel checks = CheckLevel::accesses) {
    const Plan runnable = without_needless_svm(plan, witness.facts);
    return witness.facts.simulator ? simulated(pool_, witness, runnable, checks)
                                   : pool_.run(witness, runnable, checks);
  }

  bool convicts(const Observation& observation) {
    if (!observation.found_undefined_behaviour()) return false;
    ruling_.referee = "oclgrind";
    ruling_.fault = "the program's bug: " + observation.failure->detail;
    return true;
  }

  /// False if it finds the plan at fault.
  bool hear_simulator() {
    for (const PoolDevice& witness : pool_.all()) {
      if (witness.facts.simulator) simulator_ = &witness;
    }
    if (simulator_ == nullptr || !suits_simulator(plan_)) return true;
    voices_.push_back({"Oclgrind", "Oclgrind", simulator_, ask(*simulator_, plan_)});
    return !convicts(voices_.back().observation);
  }

  void hear_drivers(bool cpus_only) {
    std::vector<std::pair<const PoolDevice*, std::future<Observation>>> asked;
    // Each holds several copies of the buffers.
    const auto launch = device_bytes(plan_) > 256 << 20
                            ? std::launch::deferred
                            : std::launch::async | std::launch::deferred;
    for (const PoolDevice& witness : pool_.all()) {
      if (witness.facts.simulator || (cpus_only && witness.facts.type != "cpu")) continue;
      asked.emplace_back(&witness,
                         std::async(launch, [this, &witness] { return ask(witness, plan_); }));
    }
    for (auto& [witness, observation] : asked)
      voices_.push_back({witness->name, witness->facts.platform, witness, observation.get()});
    // CPUs first, since only they are given nudged kernels.
    std::stable_partition(voices_.begin(), voices_.end(),
                          [](const Voice& voice) { return voice.witness->facts.type == "cpu"; });
  }

  /// False if the failures are the program's, or may be.
  bool weigh_failures() {
    Platforms failing;
    Platforms refusing;
    const Voice* example = nullptr;
    for (const Voice& voice : voices_) {
      if (voice.built()) built_on_.insert(voice.platform);
      if (voice.status() == Status::build_error && !voice.is_simulator())
        refusing.insert(voice.platform);
      if (voice.failed()) failing.insert(voice.platform);
      if (voice.failed() && (example == nullptr || example->is_simulator())) example = &voice;
    }
    const bool was_simulated = !voices_.empty() && voices_.front().is_simulator();
    if (!refusing.empty() && simulator_ != nullptr && !was_simulated &&
        !ask(*simulator_, {.programs = plan_.programs}).failure)
      built_on_.insert("Oclgrind");
    const bool portable = built_on_.contains("Oclgrind") || built_on_.size() > 1 ||
                          std::ranges::includes(built_on_, refusing);
    plan_.programs.front().may_fail = !portable;
    if (was_simulated && voices_.front().passed()) {
      ruling_.referee = "oclgrind";
      // An unset index or a division by zero can crash one driver and spare the rest.
      const bool suspect = std::ranges::any_of(voices_, [](const Voice& voice) {
        return voice.failed() && is_in_kernel(*voice.observation.failure);
      });
      return !(suspect && convicts(ask(*simulator_, plan_, CheckLevel::uninitialised)));
    }
    if (example == nullptr || std::ranges::any_of(voices_, &Voice::passed)) return true;
    const Failure& failure = *example->observation.failure;
    if (failing.size() > 1 && (failure.status != Status::build_error || built_on_.empty()) &&
        (failure.status != Status::crash || is_in_kernel(failure))) {
      ruling_.fault =
          fmt::format("probably the program's bug, as it fails on every platform ({}): {}",
                      fmt::join(failing, ", "), failure.detail);
    } else if (is_in_kernel(failure) && !example->is_simulator()) {
      ruling_.fault = fmt::format(
          "it fails on {} ({}), and neither Oclgrind nor another platform could run it to show "
          "whose bug that is",
          example->name, failure.detail);
    }
    return ruling_.fault.empty();
  }

  /// Who sides with one voice, and who does not.
  struct Division {
    const Voice* right = nullptr;
    Leeway leeway;
    bool measured = false;  ///< the leeway covers this launch's own rounding
    Platforms with;
    Platforms against;
    std::vector<std::string> dissenters;
    std::string example;  ///< of how the first of them differs
  };

  void count(Division& division) const {
    division.with = division.against = {};
    division.dissenters.clear();
    for (const Voice& voice : voices_) {
      const auto excess = division.leeway.excess(plan_, division.right->observation.buffers,
                                                 voice.observation.buffers);
      (excess ? division.against : division.with).insert(voice.platform);
      if (excess && division.dissenters.empty()) division.example = excess->detail;
      if (excess) division.dissenters.push_back(voice.name);
    }
  }

  /// Nudged runs are slow, so they are made only where some voice differs.
  Division divided_by(const Voice& right, const Layouts& layouts) {
    Division division{&right, Leeway(plan_, traits_, layouts, right.observation.buffers),
                      !traits_.reals};
    count(division);
    if (division.against.empty() || !traits_.reals || right.witness == nullptr ||
        right.witness->facts.type != "cpu")
      return division;
    division.measured =
        division.leeway.measure(plan_, layouts, right.observation.buffers,
                                [&](const Plan& plan) { return ask(*right.witness, plan); });
    count(division);
    return division;
  }

  bool is_undefined(const Division& division) {
    const Observation strict = ask(*simulator_, plan_, CheckLevel::uninitialised);
    if (convicts(strict)) return true;
    if (strict.failure || !division.measured ||
        !division.leeway.excess(plan_, division.right->observation.buffers, strict.buffers))
      return false;
    ruling_.referee = "oclgrind";
    ruling_.fault =
        "the program's bug: on Oclgrind, its results change with the contents of memory that it "
        "never set, or with optimisation";
    return true;
  }

  /// Without the simulator, only this shows a race.
  bool varies_by_itself() {
    Platforms live;
    Platforms varying;
    for (const Voice& voice : voices_) {
      if (voice.witness == nullptr) continue;
      live.insert(voice.platform);
      const Observation again = ask(*voice.witness, plan_);
      if (!again.failure && again.buffers != voice.observation.buffers)
        varying.insert(voice.platform);
    }
    return varying.size() > 1 || (!varying.empty() && varying == live);
  }

  /// Libraries keep code for sub-groups and the like under an #if that is usually false.
  bool has_freedom() {
    if (traits_.freedom.empty()) return false;
    const auto barred = with_freedom_barred(plan_);
    return !barred || std::ranges::any_of(voices_, [&](const Voice& voice) {
      return voice.witness != nullptr && ask(*voice.witness, {.programs = {*barred}}).failure;
    });
  }

  void weigh_outputs() {
    const Voice& first = voices_.front();
    const Layouts layouts =
        finder_.layouts_of(plan_, traits_, first.observation, pool_, first.witness);
    if (has_freedom()) return expect_change(first);
    const Division division = divided_by(first, layouts);
    if (first.is_simulator()) {
      if (!division.against.empty() && is_undefined(division)) return;
      // It has bugs of its own, which two platforms that never side with it would show.
      const auto opposed = std::ranges::count_if(
          division.against,
          [&](const std::string& platform) { return !division.with.contains(platform); });
      if (opposed < 2 && (division.against.empty() || division.measured))
        return expect(division, "oclgrind");
    } else if (varies_by_itself()) {
      return doubt(first,
                   "its results vary from run to run, and Oclgrind could not look for a race");
    } else if (division.against.empty()) {
      return expect_unanimous(division);
    }
    for (const Voice& voice : voices_) {
      if (voice.is_simulator() || voice.witness == nullptr) continue;
      const Division other = &voice == &first ? division : divided_by(voice, layouts);
      if (other.measured && other.with.size() >= 2 && other.with.size() > other.against.size())
        return expect(other, "drivers");
    }
    doubt(first,
          fmt::format("the results differ, and with no majority none is blamed: {} against {} ({})",
                      first.name, fmt::join(division.dissenters, ", "), division.example));
  }

  void expect_unanimous(const Division& division) {
    Platforms live;
    for (const Voice& voice : voices_) {
      if (voice.witness != nullptr) live.insert(voice.platform);
    }
    const bool recorded = voices_.back().witness == nullptr;
    expect(division, live.size() > 1 ? "drivers" : recorded ? "recording" : "none");
    if (live.size() > 1) return;
    plan_.oracle.doubt =
        recorded ? "it differs from the recording, and with no majority neither is blamed"
                 : "its results vary from run to run";
    if (!recorded) plan_.oracle.finding = "it ran, but nothing independent could check its values";
  }

  /// Returns the buffers to check: those that it changes, and the others unless they are large.
  std::vector<std::size_t> mark_outputs(const Voice& right) {
    std::vector<std::size_t> outputs;
    for (std::size_t i = 0; i < plan_.buffers.size(); ++i) {
      Buffer& buffer = plan_.buffers[i];
      buffer.reset = right.observation.buffers[i] != snapshot_before(i);
      buffer.output = buffer.reset || buffer.bytes <= 16 << 20;
      if (buffer.output) outputs.push_back(i);
    }
    return outputs;
  }

  Snapshot snapshot_before(std::size_t buffer) const {
    const auto* snapshot = std::get_if<Snapshot>(&plan_.buffers[buffer].contents);
    return snapshot != nullptr ? *snapshot : snapshot_of(initial_bytes(plan_.buffers[buffer]));
  }

  Assertion& new_assertion() {
    return plan_.oracle.assertions.emplace_back(
        Assertion{std::get<Launch>(plan_.steps.front()).kernel});
  }

  void expect(const Division& division, const char* referee) {
    ruling_.referee = referee;
    Assertion& assertion = new_assertion();
    for (const std::size_t i : mark_outputs(*division.right))
      assertion.outputs.push_back(
          division.leeway.expected(plan_, i, division.right->observation.buffers[i]));
    // A driver may write the same value back with other rounding, and each pass would add to that.
    for (Buffer& buffer : plan_.buffers) buffer.reset = buffer.output;
    if (const double loose = division.leeway.loose_share(); loose > 0.25)
      plan_.oracle.finding =
          fmt::format("{:.0f}% of its results are too sensitive to rounding to be checked closely",
                      100 * loose);
  }

  void expect_change(const Voice& right) {
    ruling_.referee = right.is_simulator() ? "oclgrind" : "none";
    plan_.oracle.finding = "its values are not checked, as they depend on " + traits_.freedom;
    Assertion& assertion = new_assertion();
    for (const std::size_t i : mark_outputs(right)) {
      const Snapshot before = snapshot_before(i);
      plan_.buffers[i].reset = true;
      // A lock or a counter may come back to where it was in some orders and not in others.
      const bool all_change = std::ranges::none_of(
          voices_, [&](const Voice& voice) { return voice.observation.buffers[i] == before; });
      const bool some_idle =
          std::ranges::any_of(voices_, [&](const Voice& voice) { return is_idle(voice); });
      if (all_change ||
          (some_idle && right.is_simulator() && right.observation.buffers[i] != before))
        assertion.outputs.push_back(
            {BufferId{i}, Scalar::u8, plan_.buffers[i].name, ExpectedChange{before}});
    }
  }

  bool is_idle(const Voice& voice) const {
    for (std::size_t i = 0; i < plan_.buffers.size(); ++i) {
      if (voice.observation.buffers[i] != snapshot_before(i)) return false;
    }
    return true;
  }

  void doubt(const Voice& any, std::string why) {
    mark_outputs(any);
    ruling_.referee = "none";
    plan_.oracle.doubt = std::move(why);
  }

  Ruling ruling_;
  Plan& plan_ = ruling_.plan;
  DevicePool& pool_;
  LayoutFinder& finder_;
  const Traits traits_;
  const PoolDevice* simulator_ = nullptr;
  std::vector<Voice> voices_;
  Platforms built_on_;
};

}  // namespace

Plan without_needless_svm(Plan plan, const DeviceFacts& device) {
  for (Buffer& buffer : plan.buffers) {
    if (!device.svm && buffer.svm_address == 0) buffer.svm_address.reset();
  }
  return plan;
}

Observation simulated(DevicePool& pool, const PoolDevice& simulator, const Plan& plan,
                      CheckLevel checks) {
  Observation observation = pool.run(simulator, plan, checks);
  if (!observation.failure || observation.found_undefined_behaviour() ||
      observation.failure->status == Status::timeout ||
      observation.failure->status == Status::build_error)
    return observation;
  // It refuses some optimised code, and its search for unset values can crash.
  if (checks == CheckLevel::arithmetic) return observation;
  Plan plain = plan;
  if (checks == CheckLevel::uninitialised)
    return pool.run(simulator, plain, CheckLevel::arithmetic);
  for (Program* source : sources_of(plain.programs.front())) source->options += " -cl-opt-disable";
  return pool.run(simulator, plain, checks);
}

Ruling Referee::rule(Plan plan, DevicePool& pool, const std::optional<Hearsay>& hearsay,
                     bool cpus_only) {
  return Hearing(std::move(plan), pool, layouts_).rule(hearsay, cpus_only);
}

}  // namespace clbench::referee
