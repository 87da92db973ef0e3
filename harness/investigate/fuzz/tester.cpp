#include "harness/investigate/fuzz/tester.hpp"

#include "harness/investigate/workaround/switches.hpp"
#include "harness/judge/reference/reference.hpp"
#include "plans/assertions.hpp"

#include <algorithm>

namespace clbench::fuzz {

std::size_t FuzzedDevice::settings_for(const Cure& cure) const {
  const auto found = std::ranges::find(settings, cure.setting);
  return found == settings.end() ? 0 : static_cast<std::size_t>(found - settings.begin()) + 1;
}

FuzzedDevice fuzzed_device(const drivers::Driver& driver, std::size_t index, const Host& host) {
  std::vector<std::string> settings = workaround::diagnostic_settings_for(driver.build.platform);
  // The user's own setting is part of what is being tested.
  std::erase_if(settings, [&](const std::string& setting) {
    return driver.build.environment.contains(workaround::variable_of(setting).first);
  });
  return {driver, index, std::move(settings),
          std::make_shared<const Target>(
              Target{driver.build, driver.devices.at(index).identity, host})};
}

Tester::Tester(jobs::RunContext& context, const FuzzedDevice& device,
               const drivers::ChildLimits& limits)
    : device_(device),
      limits_(limits),
      changes_(1),
      runner_(context, device.driver, device.index, limits),
      simulator_(context, {}, {}, limits, Seconds(60)) {
  for (const std::string& setting : device.settings) {
    Workaround more = changes_.back();
    more.env.insert(workaround::variable_of(setting));
    changes_.push_back(std::move(more));
  }
}

Recipe Tester::prepare(const generator::Kernel& kernel, jobs::Process process) {
  drivers::ChildLimits limits = limits_;
  if (process == jobs::Process::warm)
    limits.timeout = std::max(limits_.timeout / 6, std::min(limits_.timeout, Seconds(4)));
  runner_.set_limits(limits);
  // A mistake of the generator's could take a GPU down.
  if (device_.facts().type != "cpu" && check(kernel).kind != KernelCheck::Kind::valid)
    return Skip{"Oclgrind has not passed it"};
  return generator::recipe_on(kernel, device_.facts());
}

std::optional<Failure> Tester::try_warm(const generator::Kernel& kernel, std::size_t settings) {
  return changed_
      .run(prepare(kernel, jobs::Process::warm), changes_.at(settings), jobs::Process::warm)
      .failure;
}

jobs::Outcome Tester::try_alone(const generator::Kernel& kernel) {
  return runner_.run(prepare(kernel, jobs::Process::fresh));
}

std::optional<Cure> Tester::likely_cure(const generator::Kernel& kernel, std::size_t failed) {
  const auto found = changed_.likely_cure(prepare(kernel, jobs::Process::warm),
                                          std::span(changes_).subspan(failed + 1));
  return found ? std::optional(Cure{.setting = device_.settings.at(failed + *found)})
               : std::nullopt;
}

bool Tester::confirms(const reproduce::Bug& bug, const generator::Kernel& kernel,
                      const Cure& cure) {
  const Workaround& change = changes_.at(device_.settings_for(cure));
  return changed_.try_cure(bug, prepare(kernel, jobs::Process::fresh), change).answer ==
         reproduce::Answer::no;
}

KernelCheck Tester::check(const generator::Kernel& kernel) {
  using Kind = KernelCheck::Kind;
  if (last_valid_ == std::pair(kernel.seed, kernel.without)) return {};
  const referee::Reference reference(simulator_, kernel.plan,
                                     {.limit = referee::sampling_options(simulator_).limit});
  if (const auto& failure = reference.failure())
    return {failure->status == Status::build_error ? Kind::disputed : Kind::unrefereed,
            failure->detail};
  // An unset value that mattered would spoil the outputs, since unset memory holds junk.
  if (std::string flaw = reference.flaw_beyond({}); !flaw.empty())
    return {Kind::disputed, std::move(flaw)};
  if (const auto wrong =
          wrong_result(kernel.plan.oracle.assertions, reference.simulation().buffers))
    return {Kind::disputed, wrong->detail};
  last_valid_.emplace(kernel.seed, kernel.without);
  return {};
}

}  // namespace clbench::fuzz
