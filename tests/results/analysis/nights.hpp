#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "results/analysis/gate.hpp"
#include "tests/results/records.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {

/// A pass of ten rounds that all take about `ns`.
inline Result steady(const std::string& case_id, const std::string& driver, float ns = 1e6F,
                     Pairing pairing = Pairing::alone) {
  Result result = sample_pass(case_id, driver, ns);
  result.timing->rounds.assign(10, {ns, ns * 1.01F, ns * 1.02F});
  result.timing->pairing = pairing;
  return result;
}

inline Result crashed(const std::string& case_id, const std::string& driver,
                      const std::string& symbol = "allocate") {
  return sample_failed(case_id, driver, sample_crash(symbol));
}

inline Result with_status(Status status, const std::string& case_id, const std::string& driver) {
  Result result = sample_pass(case_id, driver);
  result.status = status;
  result.timing.reset();
  return result;
}

inline Result retargeted(Result result, const std::function<void(Target&)>& edit) {
  Target target = *result.target;
  edit(target);
  result.target = std::make_shared<Target>(std::move(target));
  return result;
}

inline Result of_version(Result result, const std::string& version) {
  return retargeted(std::move(result), [&](Target& target) { target.driver.version = version; });
}

/// A real database that gains a run a night.
class Nights : public ::testing::Test {
 protected:
  /// The run was asked for just these results, unless `edit` says otherwise.
  RunId night(const std::vector<Result>& results,
              const std::function<void(clbench::Run&)>& edit = {}) {
    clbench::Run run = run_for(day_++, results);
    if (edit) edit(run);
    const RunId id = store.begin_run(run);
    std::vector<Result> stored = results;
    for (Result& result : stored) result.reported = gated;
    store.add_results(id, stored);
    return id;
  }

  void nights(int count, const std::vector<Result>& results) {
    for (int i = 0; i < count; ++i) {
      std::vector<Result> tonight = results;
      for (Result& result : tonight) result.key += std::to_string(day_);
      night(tonight);
    }
  }

  Sandbox sandbox;
  bool gated = true;  ///< whether a gate has judged the nights that are added now
  store::Store store = store::Store::open_to_write(sandbox.path() / "bench.db");

 private:
  int day_ = 0;
};

/// "case change" for each.
template <class Verdicts>
std::vector<std::string> verdicts_of(const Verdicts& verdicts) {
  std::vector<std::string> lines;
  lines.reserve(verdicts.size());
  for (const auto& one : verdicts)
    lines.push_back(one.case_id + " " + std::string(name_of(one.change)));
  return lines;
}

}  // namespace clbench::testing
