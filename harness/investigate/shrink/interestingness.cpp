#include "harness/investigate/shrink/interestingness.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include "harness/investigate/shrink/passes.hpp"
#include "harness/judge/reference/leeway.hpp"
#include "harness/judge/reference/referee.hpp"
#include "plans/assertions.hpp"
#include "support/error.hpp"

namespace clbench::shrink {
namespace {

/// Clang's warnings of undefined behaviour, and of C that it accepts though the standard does not.
constexpr std::array undefined_warnings{"uninitialized",
                                        "unsequenced",
                                        "return-type",
                                        "array-bounds",
                                        "division-by-zero",
                                        "integer-overflow",
                                        "implicit-int",
                                        "implicit-function-declaration",
                                        "int-conversion",
                                        "incompatible-pointer-types",
                                        "pointer-integer-compare",
                                        "pointer-to-int-cast",
                                        "int-to-pointer-cast",
                                        "excess-initializers",
                                        "return-stack-address",
                                        "infinite-recursion",
                                        "format",
                                        "zero-length-array",
                                        "gnu-empty-struct",
                                        "gnu-empty-initializer",
                                        "gnu-conditional-omitted-operand",
                                        "missing-declarations",
                                        "null-dereference"};

/// Oclgrind ignores -Werror.
std::string as_error(const char* warning) {
  return fmt::format("#pragma clang diagnostic error \"-W{}\"\n", warning);
}

/// piglit's tester has no guard zones, so the bytes that are overrun must be in the buffer.
std::size_t room_for_overrun(const Observation& wrong, std::size_t buffer) {
  const Mismatch damage = wrong.failure.value_or(Failure{}).mismatch.value_or(Mismatch{});
  if (damage.kind != WrongKind::guard_after || damage.buffer != buffer) return 0;
  constexpr std::size_t step = 16;
  return (damage.first.at(0).index / step + 1) * step;
}

Assessment invalid(const Failure& failure) {
  const bool convicts =
      failure.activity.call == simulator_call || failure.status == Status::build_error;
  return {convicts ? failure.detail : "Oclgrind cannot check it: " + failure.detail, convicts};
}

}  // namespace

/// Holds outputs against the simulator's. What is slow is done only when the bits differ.
class Interestingness::Comparison {
 public:
  Comparison(Interestingness& owner, const Plan& plan, const Observation& right)
      : owner_(owner), plan_(plan), right_(right), traits_(referee::traits_of(plan)) {}

  bool agrees(const Observation& other) {
    if (other.buffers == right_.buffers || !traits_.freedom.empty() || within_leeway(other))
      return true;
    return widen() && within_leeway(other);
  }

  /// The plan with one type and one tolerance for each output, as piglit's format has them.
  Plan as_test(const Observation& wrong) {
    Plan test = plan_;
    if (plan_.steps.empty()) return test;
    widen();
    Assertion assertion{kernel_in(plan_)};
    for (std::size_t i = 0; i < plan_.buffers.size(); ++i) {
      const auto& fields = layouts().buffers[i].fields;
      const bool is_uniform =
          std::ranges::count(fields, fields[0].type, &Field::type) == std::ssize(fields) &&
          plan_.buffers[i].bytes % size_of(fields[0].type) == 0;
      const Scalar type = is_uniform ? fields[0].type : Scalar::u8;
      Bytes values = memory_of(right_.buffers[i]);
      const bool is_spoilt = !wrong.failure && wrong.buffers[i] != right_.buffers[i];
      test.buffers[i].output =
          (values != initial_bytes(plan_.buffers[i]) || is_spoilt) && traits_.freedom.empty();
      if (const std::size_t room = room_for_overrun(wrong, i); room > 0) {
        Bytes given = initial_bytes(plan_.buffers[i]);
        for (Bytes* bytes : {&given, &values}) bytes->resize(bytes->size() + room, guard_byte);
        test.buffers[i] = {.name = plan_.buffers[i].name,
                           .bytes = given.size(),
                           .contents = snapshot_of(given),
                           .output = true};
      }
      assertion.outputs.push_back(
          {BufferId{i}, type, plan_.buffers[i].name,
           ExpectedNumbers{values,
                           is_uniform ? leeway().widest(i, right_.buffers[i]) : Tolerance{}}});
    }
    test.oracle.assertions = {std::move(assertion)};
    return test;
  }

 private:
  const referee::Layouts& layouts() {
    if (!layouts_)
      layouts_ =
          owner_.layouts_.layouts_of(plan_, traits_, right_, owner_.pool_, owner_.simulator_);
    return *layouts_;
  }

  referee::Leeway& leeway() {
    return leeway_ ? *leeway_ : leeway_.emplace(plan_, traits_, layouts(), right_.buffers);
  }

  bool within_leeway(const Observation& other) {
    return !leeway().excess(plan_, right_.buffers, other.buffers);
  }

  bool widen() {
    if (!traits_.reals || std::exchange(widened_, true)) return false;
    leeway().measure(plan_, layouts(), right_.buffers, [&](const Plan& nudged) {
      return referee::simulated(owner_.pool_, *owner_.simulator_, nudged, CheckLevel::accesses);
    });
    return true;
  }

  Interestingness& owner_;
  const Plan& plan_;
  const Observation& right_;
  referee::Traits traits_;
  std::optional<referee::Layouts> layouts_;
  std::optional<referee::Leeway> leeway_;
  bool widened_ = false;
};

Interestingness::Interestingness(jobs::RunContext& context,
                                 const std::vector<drivers::Driver>& drivers,
                                 const reproduce::Bug& bug, const DeviceKey& device,
                                 const Method& method)
    : bug_(bug),

      method_(method),
      pool_(context, drivers, {device}, method.limits, method.simulator_limit) {
  for (const PoolDevice& witness : pool_.all()) {
    if (witness.facts.simulator) simulator_ = &witness;
    if (!witness.facts.simulator && witness.name == device.driver && witness.index == device.index)
      faulty_ = &witness;
  }
  if (simulator_ == nullptr)
    throw InputError("Oclgrind does not load here; `oclgrind --version` may say why");
  if (faulty_ == nullptr)
    throw InputError(fmt::format(
        "the failure is of {}'s device {}, which is not here; `bench devices` lists those that are",
        device.driver, device.index));
}

void Interestingness::use(const Method& method) {
  method_ = method;
  pool_.set_limits(method.limits, method.simulator_limit);
}

std::optional<std::vector<Snapshot>> Interestingness::outputs_of(const Plan& plan) {
  Observation observation = referee::simulated(pool_, *simulator_, plan, CheckLevel::accesses);
  if (observation.failure && !observation.found_undefined_behaviour())
    observation = pool_.run(*faulty_, plan, CheckLevel::none);
  return observation.failure ? std::nullopt : std::optional(std::move(observation.buffers));
}

Observation Interestingness::simulate(Plan plan) {
  plan = referee::without_needless_svm(std::move(plan), simulator_->facts);
  plan.programs.at(0).source.insert(0, method_.warnings + "#line 1\n");
  return pool_.run(*simulator_, std::move(plan), method_.checks);
}

Observation Interestingness::on_faulty(const Plan& plan) {
  if (method_.fresh) pool_.dismiss(*faulty_);
  Observation observation = pool_.run(*faulty_, plan, CheckLevel::none);
  if (method_.fresh && !observation.failure) observation.failure = pool_.dismiss(*faulty_);
  return observation;
}

bool Interestingness::shows_bug(const Observation& observation, Comparison& comparison) const {
  if (reproduce::is_of_values(bug_.failure))
    return !observation.failure && !comparison.agrees(observation);
  return observation.failure && reproduce::is_same_bug(bug_, *observation.failure);
}

/// Sets `shown` to the last run that showed the bug, or else to the last run.
reproduce::Reproduction Interestingness::repeat_on_faulty(const Plan& plan,
                                                          jobs::Repetition repetition,
                                                          Comparison& comparison,
                                                          Observation& shown) {
  using reproduce::Answer;
  bool was_shown = false;
  return reproduce::repeat(repetition, [&]() -> reproduce::Attempt {
    Observation observation = on_faulty(plan);
    const bool shows = shows_bug(observation, comparison);
    reproduce::Attempt attempt{shows                 ? Answer::yes
                               : observation.failure ? Answer::unknown
                                                     : Answer::no,
                               observation.failure};
    if (shows || !was_shown) shown = std::move(observation);
    was_shown |= shows;
    return attempt;
  });
}

std::string Interestingness::absence_of_bug(const Observation& observation) const {
  return observation.failure ? "it now fails otherwise: " + observation.failure->detail
                             : fmt::format("{} agrees with Oclgrind", faulty_->name);
}

std::string Interestingness::objection_of(const PoolDevice& control, const Plan& plan,
                                          Comparison& comparison) {
  const Observation observation = pool_.run(control, plan, CheckLevel::none);
  if (observation.failure)
    return fmt::format("it fails on {} too: {}", control.name, observation.failure->detail);
  return comparison.agrees(observation) ? "" : control.name + " differs from Oclgrind too";
}

/// For a kernel on which Oclgrind's own search for unset values may fail.
std::string Interestingness::use_of_unset(const Plan& plan, Comparison& comparison) {
  if (method_.checks > CheckLevel::arithmetic) return {};
  Plan plain = referee::without_needless_svm(plan, simulator_->facts);
  const Observation searched = pool_.run(*simulator_, plain, CheckLevel::uninitialised);
  if (searched.found_undefined_behaviour()) return searched.failure->detail;
  plain.programs.at(0).options += " -cl-opt-disable";
  const Observation on_zeros = pool_.run(*simulator_, plain, CheckLevel::accesses);
  return !on_zeros.failure && comparison.agrees(on_zeros)
             ? ""
             : "its results depend on memory that it never set";
}

Assessment Interestingness::judge(const Plan& plan, bool wants_test) {
  const Observation right = simulate(plan);
  if (right.failure) return invalid(*right.failure);
  Comparison comparison(*this, plan, right);
  const bool of_values = reproduce::is_of_values(bug_.failure);
  const auto is_as_it_was = [&](const Buffer& buffer) {
    return std::get<Snapshot>(buffer.contents) ==
           right.buffers[static_cast<std::size_t>(&buffer - plan.buffers.data())];
  };
  if (of_values && std::ranges::all_of(plan.buffers, is_as_it_was)) return {"it writes nothing"};

  Observation wrong;
  if (repeat_on_faulty(plan, method_.repetition, comparison, wrong).answer !=
      reproduce::Answer::yes)
    return {absence_of_bug(wrong)};
  if (std::string objection = use_of_unset(plan, comparison); !objection.empty())
    return {std::move(objection), true};
  const auto control = std::ranges::find(pool_.all(), method_.control, &PoolDevice::name);
  Assessment assessment{control == pool_.all().end() ? ""
                                                     : objection_of(*control, plan, comparison)};
  if (!assessment.objection.empty() || !(wants_test || of_values)) return assessment;
  assessment.test = comparison.as_test(wrong);
  Outputs outputs;
  for (const Snapshot& snapshot : wrong.buffers) outputs.buffers.push_back(memory_of(snapshot));
  assessment.test_fails = !of_values || first_broken(assessment.test.oracle.assertions, outputs);
  return assessment;
}

/// As strict as the first kernel allows.
Assessment Interestingness::choose_checks(const Plan& plan, Observation& right) {
  method_.warnings.clear();
  Stopwatch simulating;
  for (method_.checks = CheckLevel::same_writes; (right = simulate(plan)).failure;
       simulating = {}) {
    const bool is_pedantry = method_.checks == CheckLevel::same_writes;
    if (method_.checks == CheckLevel::arithmetic || right.failure->status == Status::timeout ||
        (invalid(*right.failure).is_invalid && !is_pedantry))
      return invalid(*right.failure);
    method_.checks = is_pedantry ? CheckLevel::uninitialised : CheckLevel::arithmetic;
  }
  method_.simulator_limit = std::max(Seconds(2), 4 * simulating.elapsed());
  const auto builds = [&] { return !simulate({.programs = plan.programs}).failure; };
  for (const char* warning : undefined_warnings) method_.warnings += as_error(warning);
  if (builds()) return {};
  method_.warnings.clear();
  for (const char* warning : undefined_warnings) {
    const std::string before =
        std::exchange(method_.warnings, method_.warnings + as_error(warning));
    if (!builds()) method_.warnings = before;
  }
  return {};
}

void Interestingness::choose_control(const Plan& plan, Comparison& comparison) {
  method_.control.clear();
  // Another build of the same driver is the last resort, as it shares most bugs.
  for (const bool same_platform : {false, true}) {
    for (const PoolDevice& witness : pool_.all()) {
      if (witness.facts.simulator || witness.name == faulty_->name ||
          (witness.facts.platform == faulty_->facts.platform) != same_platform)
        continue;
      if (!objection_of(witness, plan, comparison).empty()) continue;
      method_.control = witness.name;
      return;
    }
  }
}

Assessment Interestingness::calibrate(const Plan& plan) {
  Observation right;
  if (Assessment refusal = choose_checks(plan, right); !refusal.objection.empty()) return refusal;
  Comparison comparison(*this, plan, right);
  if (std::string objection = use_of_unset(plan, comparison); !objection.empty())
    return {std::move(objection), true};
  method_.fresh = true;
  const int samples = bug_.rate.is_flaky() ? 12 : 1;
  Observation last;
  const Stopwatch trying;
  const jobs::FailureRate rate =
      repeat_on_faulty(plan, {samples, samples}, comparison, last).rate();
  if (const std::string freedom = referee::traits_of(plan).freedom;
      rate.failures == 0 && !last.failure && !freedom.empty())
    return {"its outputs may depend on " + freedom + ", so they cannot be compared"};
  if (rate.failures == 0) return {absence_of_bug(last)};
  if (bug_.failure.status != Status::timeout)
    method_.limits.timeout =
        std::min(method_.limits.timeout, Seconds(1) + 1.5 * trying.elapsed() / rate.attempts);
  use(method_);

  method_.repetition = jobs::repetition_to_screen(rate);
  if (!rate.is_flaky() && !bug_.rate.is_flaky()) {
    method_.fresh = false;
    pool_.run(*faulty_, {.programs = {{"kernel void warm(void) {}"}}}, CheckLevel::none);
    method_.fresh = !shows_bug(on_faulty(plan), comparison);
  }
  choose_control(plan, comparison);
  return {};
}

}  // namespace clbench::shrink
