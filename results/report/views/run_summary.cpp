#include "results/report/views/run_summary.hpp"

#include <algorithm>
#include <set>

#include "results/names.hpp"
#include "results/signature/expectations.hpp"

namespace clbench {
namespace {

std::vector<MissingResult> missing_results(const Run& run, const std::vector<Result>& results) {
  std::set<Series> present;
  for (const Result& result : results) present.insert(series_of(result));
  const std::vector<int> absent = missing_shards(run);
  std::vector<MissingResult> missing;
  for (const Request& request : run.requests) {
    for (const std::string& id : request.cases) {
      if (present.contains({id, request.driver, request.device.type, request.device.index})) {
        continue;
      }
      missing.push_back({id, request.driver, request.device,
                         std::ranges::count(absent, shard_of(id, run.shard.count)) > 0});
    }
  }
  return missing;
}

}  // namespace

JudgedResult judged(Result result, const Policy& policy) {
  JudgedResult row{.signature = signature_of(result, policy),
                   .expected = expectation_for(result, policy)};
  for (const Failure& failure : result.failures) {
    if (!has_signature(failure.status)) continue;
    Signature signature = signature_of(failure, result.case_id, policy);
    if (std::ranges::count(row.signatures, signature.id, &Signature::id) == 0)
      row.signatures.push_back(std::move(signature));
  }
  row.result = std::move(result);
  return row;
}

bool JudgedResult::unexpected() const { return is_failure(result.status) && !expected; }

std::vector<std::vector<const JudgedResult*>> RunSummary::by_device() const {
  std::map<std::pair<std::ptrdiff_t, Series>, std::vector<const JudgedResult*>> sorted;
  for (const JudgedResult& row : results) {
    Series device = series_of(row.result);
    device.case_id.clear();
    const auto asked = std::ranges::find(run.requests, device.driver, &Request::driver);
    sorted[{asked - run.requests.begin(), device}].push_back(&row);
  }
  std::vector<std::vector<const JudgedResult*>> devices;
  devices.reserve(sorted.size());
  for (auto& entry : sorted) devices.push_back(std::move(entry.second));
  return devices;
}

RunSummary summarise_run(const Store& store, RunId run, const Policy& policy, Depth depth) {
  RunSummary summary{.run = store.run(run)};
  std::vector<Result> results = store.results(run, depth);
  summary.missing = missing_results(summary.run, results);
  summary.fixed = fixed_expectations(results, policy);
  // The failure may be in a case that has no result.
  std::erase_if(summary.fixed, [&](const Expectation& entry) {
    return std::ranges::any_of(summary.missing, [&](const MissingResult& one) {
      return covers(entry, one.driver, one.case_id);
    });
  });
  for (Result& result : results) summary.results.push_back(judged(std::move(result), policy));
  return summary;
}

}  // namespace clbench
