#include "harness/run/matrix/cell.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "harness/run/matrix/dump.hpp"
#include "plans/oracle_json.hpp"
#include "support/hash.hpp"

namespace clbench::matrix {
namespace {

Refereed opened_or_refused(const Case& test, DevicePool* pool) {
  try {
    return test.open_with ? test.open_with(*pool) : Refereed{test.open(), test.parameters};
  } catch (const InputError& error) {
    return {[error](const DeviceFacts&) -> Recipe { throw InputError(error); }, test.parameters};
  }
}

}  // namespace

OpenCase::OpenCase(const Case& opened, const std::filesystem::path& scratch, DevicePool* pool)
    : test(opened), reference_file(scratch / ("reference-" + hash_text(opened.id))) {
  Refereed refereed = opened_or_refused(opened, pool);
  planner = std::move(refereed.planner);
  parameters = std::move(refereed.parameters);
}

OpenCase::~OpenCase() {
  std::error_code ignored;
  remove(reference_file, ignored);
}

MatrixCell::MatrixCell(std::shared_ptr<const OpenCase> test, Lane& lane, const RunOptions& options)
    : case_(std::move(test)),
      lane_(&lane),
      options_(&options),
      record_{{.case_id = case_->test.id,
               .target = lane.target,
               .parameters = json_text(parameters_json(case_->parameters))}} {
  if (lane.device == nullptr) return;
  try {
    plan();
  } catch (const InputError& error) {
    add({.failure = Failure{
             .status = Status::error, .activity = {Phase::prepare}, .detail = error.what()}});
  }
}

void MatrixCell::plan() {
  auto planned = jobs::job_for(case_->planner, lane_->device->facts, options_->limits.memory);
  Result& untried = record_.untried;
  if (const auto* skip = std::get_if<Skip>(&planned)) {
    untried.status = Status::skip;
    untried.detail = skip->reason;
    return;
  }
  auto& job = std::get<jobs::Job>(planned);
  untried.fingerprint = job.fingerprint;
  if (options_->rounds == 0) jobs::drop_timing(job);
  job_ = std::make_shared<const jobs::Job>(std::move(job));
}

bool MatrixCell::can_run() const {
  return job_ && lane_->absence.empty() && first_not_passed(record_.outcomes) == nullptr;
}

jobs::Task MatrixCell::next_task() const {
  const bool first = record_.outcomes.empty();
  const bool dumps = first && !options_->dump.empty();
  return {.job = job_,
          .driver = lane_->driver,
          .device = lane_->device,
          .limits = options_->limits,
          .planner = &case_->planner,
          .reference_file = case_->reference_file,
          .dump_folder = dumps ? dump_scratch() : "",
          .first = first,
          .pass_ns = first ? 0 : record_.outcomes.back().pass_ns};
}

std::filesystem::path MatrixCell::dump_scratch() const {
  const DeviceKey device = key_of(*lane_->target);
  return case_->reference_file.string() + "-dump-" +
         hash_text(fmt::format("{} {}", device.driver, device.index));
}

void MatrixCell::add(jobs::Outcome outcome) {
  if (!options_->dump.empty())
    keep_dump(dump_scratch(), options_->dump, series_of(record_.untried));
  if (outcome.job) job_ = outcome.job;
  record_.outcomes.push_back(std::move(outcome));
}

std::vector<Result> MatrixCell::results(const TimedWith& timed_with) const {
  std::vector<Result> results = fold(record_, timed_with);
  if (results.front().status == Status::not_run) results.front().detail = lane_->absence;
  return results;
}

}  // namespace clbench::matrix
