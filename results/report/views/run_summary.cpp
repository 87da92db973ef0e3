#include "results/report/views/run_summary.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "results/names.hpp"
#include "results/signature/expectations.hpp"

namespace clbench::report {
namespace {

std::vector<MissingResult> missing_results(const Run& run, const std::vector<Result>& results) {
  std::set<Series> present;
  for (const Result& result : results) present.insert(series_of(result));
  const std::vector<int> absent = missing_shards(run);
  std::vector<MissingResult> missing;
  for (const Request& request : run.requests) {
    for (const std::string& id : request.cases) {
      if (present.contains({id, key_of(request)})) {
        continue;
      }
      missing.push_back({id, request.driver, request.device,
                         std::ranges::count(absent, shard_of(id, run.shard.count)) > 0});
    }
  }
  for (const UnmetRequest& unmet : run.unmet_requests) {
    for (const std::string& id : unmet.cases) {
      // Only an absent shard leaves such a case without its `not_run` row.
      if (!present.contains({id, {.driver = unmet.driver}}))
        missing.push_back({id, unmet.driver, {}, true});
    }
  }
  return missing;
}

}  // namespace

JudgedResult judged(Result result, const Policy& policy) {
  JudgedResult row{.signature = signatures::signature_of(result, policy),
                   .expected = signatures::expectation_for(result, policy)};
  for (const Failure& failure : result.failures) {
    if (!signatures::has_signature(failure.status)) continue;
    signatures::Signature signature = signatures::signature_of(failure, result.case_id, policy);
    if (std::ranges::count(row.signatures, signature.id, &signatures::Signature::id) == 0)
      row.signatures.push_back(std::move(signature));
  }
  row.result = std::move(result);
  return row;
}

bool JudgedResult::unexpected() const { return is_failure(result.status) && !expected; }

std::vector<std::vector<const JudgedResult*>> RunSummary::by_device() const {
  std::map<std::pair<std::ptrdiff_t, DeviceKey>, std::vector<const JudgedResult*>> sorted;
  for (const JudgedResult& row : results) {
    const DeviceKey device = key_of(*row.result.target);
    const auto asked = std::ranges::find(run.requests, device.driver, &Request::driver);
    sorted[{asked - run.requests.begin(), device}].push_back(&row);
  }
  std::vector<std::vector<const JudgedResult*>> devices;
  devices.reserve(sorted.size());
  for (auto& entry : sorted) devices.push_back(std::move(entry.second));
  return devices;
}

std::map<std::string, std::uint64_t> RunSummary::launches_left_out() const {
  std::map<std::string, std::uint64_t> counts;
  for (const JudgedResult& row : results) {
    if (row.result.parameters.find("launches_left_out") == std::string::npos) continue;
    const auto parameters = nlohmann::json::parse(row.result.parameters, nullptr, false);
    const auto count = parameters.find("launches_left_out");
    const auto file = parameters.find("file");
    if (count != parameters.end() && count->is_number_unsigned() && *count != 0 &&
        file != parameters.end() && file->is_string())
      counts[file->get<std::string>()] = count->get<std::uint64_t>();
  }
  return counts;
}

RunSummary summarise_run(const store::Store& store, RunId run, const Policy& policy,
                         store::Depth depth) {
  RunSummary summary{.run = store.run(run)};
  std::vector<Result> results = store.listed_results(run, depth);
  summary.missing = missing_results(summary.run, results);
  for (const auto& [id, program] : store.unreported_parts(run))
    summary.missing.push_back(
        {id, program->target->driver.name, program->target->device, false, program->case_id});
  summary.fixed = signatures::fixed_expectations(results, policy);
  // The failure may be in a case that has no result.
  std::erase_if(summary.fixed, [&](const Expectation& entry) {
    return std::ranges::any_of(summary.missing, [&](const MissingResult& one) {
      return signatures::covers(entry, one.driver, one.case_id);
    });
  });
  for (Result& result : results) summary.results.push_back(judged(std::move(result), policy));
  return summary;
}

}  // namespace clbench::report
