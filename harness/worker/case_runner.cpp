#include "harness/worker/case_runner.hpp"

#include <fstream>

#include "harness/worker/device_query.hpp"
#include "harness/worker/turn.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/probes/api/api_probes.hpp"

namespace clbench {
namespace {

std::uint64_t digest_of(const Outputs& outputs) {
  std::uint64_t digest = 0;
  for (const Bytes& bytes : outputs.buffers) {
    digest = digest * 31 + hash64(chars_of(bytes));
  }
  return digest;
}

}  // namespace

void CaseRunner::run() {
  Recipe recipe = recipe_for(job_.test, job_.facts);
  if (const auto* probe = std::get_if<ApiProbe>(&recipe)) return run_probe(*probe);
  adopt(std::move(recipe));
  // Before the driver is loaded, so that a fault in here is plainly ours.
  load_reference();

  session_.enter(Phase::start);
  // Oclgrind checks every access itself, but not against a sub-buffer's end.
  executor_.emplace(session_, device_at(session_, job_.device), !job_.facts.simulator);
  const Stopwatch building;
  build_within_limits();
  Checked checked{.build_ns = building.elapsed_ns()};
  executor_->load(plan_);
  // Some drivers generate code only at the first launch.
  const Stopwatch launching;
  executor_->launch_each();
  checked.build_ns += launching.elapsed_ns();
  const Outputs& outputs = executor_->fetch();
  checked.transfer_ns = executor_->transfer_ns();
  check(outputs);

  if (job_.timed) {
    take_turns(checked, digest_of(outputs));
  } else {
    parent_.tell(checked);
  }
  session_.enter(Phase::release);
  executor_.reset();
}

void CaseRunner::run_probe(const ApiProbe& probe) {
  session_.enter(Phase::start);
  const cl::Device device = device_at(session_, job_.device);
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  parent_.tell(
      Checked{.finding = run_api_probe(probe.name, {session_, platform, device, job_.facts})});
}

void CaseRunner::adopt(Recipe recipe) {
  if (const auto* skip = std::get_if<Skip>(&recipe))
    throw session_.ending(Status::skip, skip->reason);
  plan_ = std::get<Plan>(std::move(recipe));
}

void CaseRunner::load_reference() {
  if (!plan_.check.reference) return;
  const std::filesystem::path file = job_.reference_file;
  if (exists(file)) {
    reference_.resize(file_size(file) / sizeof(double));
    std::ifstream in(file, std::ios::binary);
    if (in.read(reinterpret_cast<char*>(reference_.data()),
                static_cast<std::streamsize>(file_size(file))))
      return;
  }
  reference_ = plan_.check.reference();
  // Renamed into place, so that no other worker reads half of it.
  write_file("reference", chars_of(reference_));
  std::filesystem::rename("reference", file);
}

void CaseRunner::build_within_limits() {
  while (const auto limit = executor_->build(plan_)) {
    // A plan that the limit did not change is launched as it is: drivers often allow more.
    if (*limit == 0 || *limit >= job_.facts.max_work_group_size) return;
    DeviceFacts lower = job_.facts;
    lower.max_work_group_size = *limit;
    Recipe recipe = recipe_for(job_.test, lower);
    if (std::holds_alternative<Skip>(recipe)) return;
    job_.facts = lower;
    parent_.tell(Replanned{*limit});
    adopt(std::move(recipe));
  }
}

void CaseRunner::check(const Outputs& outputs) {
  session_.enter(Phase::check);
  const Check& rules = plan_.check;
  if (rules.dump && !job_.dump_folder.empty()) {
    std::filesystem::create_directories(job_.dump_folder);
    rules.dump(outputs, job_.dump_folder);
  }
  auto mismatch = rules.compare ? rules.compare(outputs, reference_) : std::nullopt;
  if (rules.pictures && (mismatch || std::exchange(job_.pictures, false))) {
    parent_.tell(Pictures{rules.pictures(outputs, reference_)});
  }
  if (!mismatch) return;
  CaseEnded ended = session_.ending(Status::wrong, mismatch->detail);
  ended.failure.activity.kernel = mismatch->kernel;
  ended.failure.mismatch = std::move(mismatch);
  throw ended;
}

void CaseRunner::take_turns(Checked checked, std::uint64_t first_outputs) {
  const auto pass = [&] { return executor_->timed_pass(); };
  const auto* launch = plan_.steps.size() == 1 ? std::get_if<Launch>(plan_.steps.data()) : nullptr;
  session_.enter(Phase::timing, launch == nullptr ? "" : launch->kernel);
  checked.pass_ns = warm_up(pass);
  executor_->poison_outputs();
  parent_.tell(checked);

  bool passed_through = false;
  for (Order order = parent_.next_order(); std::holds_alternative<TakeTurn>(order);
       order = parent_.next_order()) {
    parent_.tell(take_turn(pass, std::get<TakeTurn>(order)));
    passed_through = true;
  }
  // A timing counts only if the timed passes were right too.
  if (!passed_through) pass();
  const Outputs& outputs = executor_->fetch();
  if (digest_of(outputs) != first_outputs) check(outputs);
}

}  // namespace clbench
