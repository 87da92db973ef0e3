#include "harness/run/worker/plan_runner.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <utility>
#include <variant>

#include <set>
#include "harness/run/worker/audit.hpp"
#include "harness/run/worker/binary_cache.hpp"
#include "harness/run/worker/calls_runner.hpp"
#include "harness/run/worker/stdout_capture.hpp"
#include "harness/run/worker/turn.hpp"
#include "plans/assertions.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"

namespace clbench::worker {
namespace {

std::uint64_t digest_of(const Outputs& outputs) {
  std::uint64_t digest = 0;
  for (const Bytes& bytes : outputs.buffers) digest = digest * 31 + hash64(chars_of(bytes));
  return digest;
}

std::vector<Snapshot> snapshots_of(const Outputs& outputs, Plan& plan) {
  std::set<std::string> sent;
  for (const Snapshot* snapshot : snapshots_in(plan)) {
    for (const Chunk& chunk : snapshot->chunks) sent.insert(chunk.digest);
  }
  std::vector<Snapshot> snapshots;
  snapshots.reserve(outputs.buffers.size());
  for (const Bytes& bytes : outputs.buffers)
    snapshots.push_back(
        snapshot_of(bytes, [&](const std::string& digest) { return sent.contains(digest); }));
  return snapshots;
}

}  // namespace

PlanRunner::PlanRunner(Parent& parent, opencl::Session& session, protocol::RunJob job)
    : parent_(parent), session_(session), job_(std::move(job)) {
  adopt(std::exchange(job_.plan, {}));
  if (judge_->needs_reference()) load_reference();
}

void PlanRunner::run(const cl::Context& context, const cl::Device& device, BuiltPrograms& built) {
  if (job_.audit) {
    audit(session_, context, device, plan_, job_.facts);
    return parent_.send(protocol::Checked{});
  }
  // Building is most of the cost of a recording's launches, and of the simulations of each.
  const bool shares_programs = job_.in_batch && (job_.observe || plan_.unchecked);
  executor_.emplace(session_, context, device, job_.facts, shares_programs ? &built : nullptr);
  if (job_.timed && plan_.unchecked && plan_.sampling == Sampling::repeated &&
      lacks_kernel_cache(job_.facts))
    executor_->use_binary_cache();
  if (job_.timed && plan_.sampling != Sampling::repeated) {
    take_only_turn(parent_, [&] { return run_once().build_ns; });
  } else if (const protocol::Checked checked = run_once(); job_.timed) {
    take_turns(checked, digest_of(executor_->outputs()));
  } else {
    parent_.send(checked);
  }
  session_.enter(Phase::release);
  executor_->cache_binaries();
  executor_.reset();
}

protocol::Checked PlanRunner::run_once() {
  const Stopwatch building;
  build_within_limits();
  protocol::Checked checked{.build_ns = building.elapsed_ns()};
  executor_->load(plan_);
  // Some drivers generate code only at the first launch.
  const Stopwatch launching;
  std::optional<StdoutCapture> capture;
  if (!plan_.oracle.prints.empty()) capture.emplace();
  executor_->launch_each();
  checked.build_ns += launching.elapsed_ns();

  const Outputs& outputs = executor_->fetch();
  checked.transfer_ns = executor_->transfer_ns();
  if (job_.observe)
    parent_.send(protocol::Observed{snapshots_of(outputs, plan_), executor_->parameter_types()});
  check(outputs);
  checked.finding = plan_.oracle.finding;
  if (capture) {
    const std::string missing = missing_line(plan_.oracle.prints, capture->text());
    capture.reset();
    if (!missing.empty()) throw session_.ending(Status::wrong, missing);
  }
  return checked;
}

void PlanRunner::adopt(const PackedPlan& plan) {
  plan_ = unpacked(plan);
  judge_.emplace(plan_);
}

void PlanRunner::load_reference() {
  const std::filesystem::path file = job_.reference_file;
  if (!file.empty() && exists(file)) {
    reference_.resize(file_size(file) / sizeof(double));
    std::ifstream in(file, std::ios::binary);
    if (in.read(reinterpret_cast<char*>(reference_.data()),
                static_cast<std::streamsize>(file_size(file))))
      return;
  }
  reference_ = judge_->reference();
  if (file.empty()) return;
  // Renamed into place, so that no other worker reads half of it.
  write_file("reference", chars_of(reference_));
  std::filesystem::rename("reference", file);
}

void PlanRunner::build_within_limits() {
  while (const auto limit = executor_->build(plan_)) {
    // A plan that the limit does not change is launched as it is: drivers often allow more.
    if (*limit == 0 || *limit >= job_.facts.max_work_group_size) return;
    job_.facts.max_work_group_size = *limit;
    parent_.send(protocol::GroupLimit{*limit});
    const PackedPlan plan = std::get<protocol::NewPlan>(parent_.receive()).plan;
    if (plan.json.empty()) return;
    adopt(plan);
  }
}

void PlanRunner::check(const Outputs& outputs) {
  session_.enter(Phase::check);
  if (!job_.dump_folder.empty()) judge_->dump(outputs, job_.dump_folder);
  auto mismatch = judge_->compare(outputs, reference_);
  if (mismatch || std::exchange(job_.pictures, false))
    parent_.send(protocol::Pictures{judge_->pictures(outputs, reference_)});
  if (!mismatch) return;
  if (const std::string& doubt = plan_.oracle.doubt; !doubt.empty())
    throw session_.ending(Status::differs, doubt + ": " + mismatch->detail);
  opencl::CaseEnded ended = session_.ending(Status::wrong, mismatch->detail);
  ended.failure.activity.kernel = mismatch->kernel;
  ended.failure.mismatch = std::move(mismatch);
  throw ended;
}

void PlanRunner::take_turns(protocol::Checked checked, std::uint64_t first_outputs) {
  const auto* launch = plan_.steps.size() == 1 ? std::get_if<Launch>(plan_.steps.data()) : nullptr;
  const std::string kernel = launch == nullptr ? "" : launch->kernel;
  const Executor::Heads right = executor_->read_heads();
  // Right outputs may differ from pass to pass, and a whole check of each would take too long.
  int checks_left = 3;
  const auto pass = [&] {
    const protocol::PassTime time = executor_->timed_pass();
    for (const auto& [buffer, head] : executor_->read_heads()) {
      if (head == right.at(buffer)) continue;
      if (head != executor_->poisoned_heads().at(buffer) && checks_left-- <= 0) continue;
      check(executor_->fetch());
      session_.enter(Phase::timing, kernel);
      break;
    }
    return time;
  };
  session_.enter(Phase::timing, kernel);
  checked.pass_ns = warm_up(pass);
  executor_->poison_outputs();
  parent_.send(checked);
  bool passed_through = false;
  for (protocol::ToWorker message = parent_.receive();
       std::holds_alternative<protocol::TakeTurn>(message); message = parent_.receive()) {
    parent_.send(take_turn(pass, std::get<protocol::TakeTurn>(message)));
    passed_through = true;
  }
  // A timing counts only if the timed passes were right too.
  if (!passed_through) pass();
  const Outputs& outputs = executor_->fetch();
  if (digest_of(outputs) != first_outputs) check(outputs);
}

}  // namespace clbench::worker
