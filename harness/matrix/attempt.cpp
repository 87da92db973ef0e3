#include "harness/matrix/attempt.hpp"

#include <fmt/format.h>

#include "support/hash.hpp"
#include "workloads/catalogue.hpp"

namespace clbench {
namespace {

std::filesystem::path dump_folder(const Rig& rig, const Case& test, const Target& target) {
  const std::string driver =
      target.driver.name +
      (target.device.index == 0 ? "" : fmt::format(".{}", target.device.index));
  std::filesystem::path folder = rig.options.dump;
  // Names are the user's, and must not lead out of the folder.
  for (const auto& part : std::filesystem::path(driver + "/" + test.id).relative_path()) {
    folder /= part == ".." ? "__" : part;
  }
  return folder;
}

}  // namespace

std::filesystem::path reference_file(const Rig& rig, const Case& test) {
  return rig.supervisor.scratch() / ("reference-" + hash_text(test.id));
}

void adopt_plan(MatrixCell& cell, const Plan& plan) {
  cell.result.fingerprint = fingerprint_of(plan);
  cell.timed = plan.timed && !plan.steps.empty() && !cell.facts.simulator;
  cell.work = plan.work;
  cell.steps = plan.steps.size();
  cell.device_bytes = device_bytes(plan);
  if (!cell.cache_key.empty()) return;
  cell.cache_key =
      fmt::format("{}\n{}", cell.lane->target->driver.name, cell.lane->target->device.index);
  for (const Program& program : plan.programs)
    cell.cache_key += '\n' + hash_text(program.source) + program.options;
  for (const Step& step : plan.steps) {
    if (const auto* call = std::get_if<LibraryCall>(&step)) cell.cache_key += '\n' + call->function;
  }
}

Attempt::Attempt(const Rig& rig, const Case& test, MatrixCell& cell)
    : rig_(rig),
      test_(test),
      cell_(cell),
      folder_(rig.supervisor.scratch()),
      warm_(rig.caches.lend(cell.cache_key, folder_.path())),
      worker_(rig.supervisor, *cell.lane->driver, folder_.path(), rig.options.limits) {
  const bool first = cell.result.attempts++ == 0;
  const Target& target = *cell.lane->target;
  worker_.order(CaseJob{
      .test = test,
      .device = target.device.index,
      .facts = cell.facts,
      .reference_file = reference_file(rig, test),
      .dump_folder = first && !rig.options.dump.empty() ? dump_folder(rig, test, target) : "",
      .timed = cell.timed,
      .pictures = first});
}

bool Attempt::reach_check() {
  while (auto report = worker_.next_report()) {
    if (const auto* replanned = std::get_if<Replanned>(&*report)) {
      cell_.facts.max_work_group_size = replanned->max_work_group_size;
      const Recipe recipe = recipe_for(test_, cell_.facts);
      if (const auto* plan = std::get_if<Plan>(&recipe)) adopt_plan(cell_, *plan);
    } else if (auto* pictures = std::get_if<Pictures>(&*report)) {
      pictures_ = std::move(pictures->pictures);
    } else if (const auto* checked = std::get_if<Checked>(&*report)) {
      checked_ = *checked;
      if (cell_.pass_ns == 0 || checked->pass_ns < cell_.pass_ns) cell_.pass_ns = checked->pass_ns;
      return ready_ = true;
    }
  }
  return false;
}

void Attempt::pause() {
  if (ready_ && !std::exchange(paused_, true)) worker_.child().pause();
}

void Attempt::give(const Order& order) {
  if (std::exchange(paused_, false)) worker_.child().resume();
  worker_.order(order);
}

void Attempt::take_turn(TakeTurn turn) {
  give(turn);
  const auto report = worker_.next_report();
  const auto* sample = report ? std::get_if<PassTime>(&*report) : nullptr;
  ready_ = sample != nullptr;
  if (ready_) samples_.push_back(*sample);
}

void Attempt::release() { give(Finish{}); }

std::optional<Failure> Attempt::finish() {
  while (auto report = worker_.next_report()) {
    if (auto* pictures = std::get_if<Pictures>(&*report)) pictures_ = std::move(pictures->pictures);
  }
  auto failure = worker_.finish();
  Result& result = cell_.result;
  if (result.failures.empty() && !pictures_.empty()) result.pictures = std::move(pictures_);
  if (failure || !result.failures.empty()) return failure;

  if (result.attempts == 1) {
    rig_.caches.keep(cell_.cache_key, folder_.path());
    result.detail = checked_.finding;
    // Beside other jobs, a time would mean nothing.
    const bool undisturbed = cell_.timed || (rig_.options.jobs == 1 && !cell_.facts.simulator);
    if (undisturbed && !warm_ && checked_.build_ns > 0) result.build_ns = checked_.build_ns;
    if (cell_.timed) result.transfer_ns = checked_.transfer_ns;
  }
  if (cell_.timed) cell_.rounds.push_back(std::move(samples_));
  return std::nullopt;
}

bool device_answers(const Rig& rig, Lane& lane) {
  const Case trivial{
      "health", "fill", {{"variant", "plain"}, {"type", "f32"}, {"n", std::int64_t{1}}}};
  // A short --timeout must not make a slow compiler look like a dead device.
  RunOptions options{.limits = rig.options.limits};
  options.limits.timeout = std::max(options.limits.timeout, Seconds(15));
  const Rig patient{rig.supervisor, rig.settings, options, rig.caches, rig.progress};
  // Twice, since a flaky crash can strike here too.
  for (int tries = 0; tries < 2; ++tries) {
    MatrixCell cell{.lane = &lane, .facts = lane.facts};
    const Recipe recipe = recipe_for(trivial, lane.facts);
    if (const auto* plan = std::get_if<Plan>(&recipe)) adopt_plan(cell, *plan);
    cell.cache_key += "\nhealth";  // so that a case with the same program still builds it cold
    cell.timed = false;
    Attempt attempt(patient, trivial, cell);
    const bool right = attempt.reach_check();
    const Status status = attempt.finish().value_or(Failure{}).status;
    // A wrong answer is an answer, and our own error says nothing of the device.
    if (right || status == Status::wrong || status == Status::error) return true;
    if (status == Status::timeout) break;
  }
  return false;
}

}  // namespace clbench
