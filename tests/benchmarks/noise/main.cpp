// noise-report DATABASE: how often `compare` is right about the runs that `collect` made.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <numeric>

#include "results/analysis/compare.hpp"
#include "results/report/table.hpp"
#include "results/stats/paired.hpp"
#include "results/stats/unpaired.hpp"
#include "tests/benchmarks/noise/resampling.hpp"
#include "tests/benchmarks/noise/u_test.hpp"

namespace clbench {
namespace {

using Verdicts = std::vector<std::vector<stats::Speed>>;  ///< of each comparison's cases

/// One driver's results in one run.
struct Measured {
  Run run;
  std::string driver;
  std::vector<Result> results;

  std::string side() const { return fmt::format("{}@{}", driver, run.id); }
};
using Pairs = std::vector<std::pair<const Measured*, const Measured*>>;

std::map<std::string, std::vector<Measured>> measured_by_driver(const store::Store& store) {
  std::map<std::string, std::vector<Measured>> all;
  std::set<std::vector<std::string>> case_lists;
  for (const Run& run : store.runs()) {
    if (!run.finished || run.excluded) continue;
    case_lists.insert(store.run(run.id).requests.at(0).cases);
    if (case_lists.size() > 1) throw std::runtime_error("the runs are of different cases");
    for (Result& result : store.results(run.id)) {
      if (!result.timing)
        throw std::runtime_error(result.case_id + " was not timed: " + result.detail);
      std::vector<Measured>& runs = all[result.target->driver.name];
      if (runs.empty() || runs.back().run.id != run.id)
        runs.push_back({run, result.target->driver.name});
      runs.back().results.push_back(std::move(result));
    }
  }
  return all;
}

std::string share(std::size_t part, std::size_t whole) {
  return fmt::format("{} of {} ({:.1f}%)", part, whole,
                     100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

bool is_change(stats::Speed speed) {
  return speed == stats::Speed::slower || speed == stats::Speed::faster;
}

std::string with_false_verdict(const Verdicts& verdicts) {
  return share(
      std::ranges::count_if(
          verdicts, [](const auto& cases) { return std::ranges::any_of(cases, is_change); }),
      verdicts.size());
}

std::size_t cases_called(const Verdicts& verdicts, stats::Speed speed) {
  std::size_t count = 0;
  for (const auto& cases : verdicts) count += std::ranges::count(cases, speed);
  return count;
}

template <stats::Speed speed>
std::string called(const Verdicts& verdicts) {
  return share(cases_called(verdicts, speed), verdicts.size() * verdicts.front().size());
}

template <class Judge>
Verdicts judged_by_case(const Pairs& pairs, Judge judge_case) {
  Verdicts verdicts;
  for (const auto& [a, b] : pairs) {
    auto& cases = verdicts.emplace_back();
    for (std::size_t i = 0; i < a->results.size(); ++i)
      cases.push_back(
          judge_case(*a->results[i].timing, *b->results.at(i).timing, a->results.size()));
  }
  return verdicts;
}

Verdicts by_compare(const store::Store& store, const Pairs& pairs) {
  const std::map<analysis::Change, stats::Speed> speeds = {
      {analysis::Change::slower, stats::Speed::slower},
      {analysis::Change::faster, stats::Speed::faster},
      {analysis::Change::same, stats::Speed::same},
      {analysis::Change::inconclusive, stats::Speed::inconclusive}};
  Verdicts verdicts;
  for (const auto& [a, b] : pairs) {
    auto& cases = verdicts.emplace_back();
    for (const analysis::CaseComparison& one :
         analysis::compare(store, a->side(), b->side(), {}).cases)
      cases.push_back(speeds.at(one.change));
  }
  return verdicts;
}

/// What `compare` says of separate runs in a database that holds no others.
Verdicts without_history(const Pairs& pairs, double ratio = 1) {
  return judged_by_case(pairs, [&](const Timing& a, const Timing& b, std::size_t cases) {
    stats::Level slowed = stats::level_of(b);
    slowed.ns *= ratio;
    return stats::judge(stats::unpaired_estimate(std::vector{stats::level_of(a)},
                                                 std::vector{slowed}, {}, stats::alpha_for(cases))
                            .estimate,
                        Policy{}.threshold);
  });
}

/// The repetitions that compare.py would get from one process, or one from each process.
RoundSamples one_process(const Timing& timing) { return timing.rounds.front(); }
RoundSamples every_process(const Timing& timing) {
  RoundSamples medians;
  medians.reserve(timing.rounds.size());
  for (const RoundSamples& round : timing.rounds)
    medians.push_back(static_cast<float>(median_ns(std::vector<RoundSamples>{round}).value_or(0)));
  return medians;
}

Verdicts by_u_test(const Pairs& pairs, RoundSamples (*repetitions)(const Timing&)) {
  return judged_by_case(pairs, [&](const Timing& a, const Timing& b, std::size_t /*cases*/) {
    const Timing first{.rounds = {repetitions(a)}};
    const Timing second{.rounds = {repetitions(b)}};
    if (u_test(first.rounds[0], second.rounds[0]) >= 0.05) return stats::Speed::same;
    return median_ns(second.rounds) > median_ns(first.rounds) ? stats::Speed::slower
                                                              : stats::Speed::faster;
  });
}

RoundPool pool_of(const Pairs& pairs) {
  RoundPool pool;
  for (const auto& [a, b] : pairs) {
    for (std::size_t i = 0; i < a->results.size(); ++i) {
      std::ranges::copy(stats::round_log_ratios(*a->results[i].timing, *b->results.at(i).timing),
                        std::back_inserter(pool[a->results[i].case_id]));
    }
  }
  return pool;
}

/// The least slowdown that `verdicts_at` finds in 90% of cases.
template <class VerdictsAt>
std::string least_found(VerdictsAt verdicts_at) {
  for (const int percent : {1,  2,  3,  4,  5,  6,  8,  10,  12,  15,  20,  25,
                            30, 40, 50, 60, 70, 80, 90, 100, 125, 150, 200, 300}) {
    const Verdicts verdicts = verdicts_at(percent / 100.0);
    if (10 * cases_called(verdicts, stats::Speed::slower) >=
        9 * verdicts.size() * verdicts.front().size())
      return fmt::format("{}%", percent);
  }
  return "over 300%";
}

void print_cost(const std::string& name, const Pairs& pairs) {
  double seconds = 0;
  std::vector<double> rounds;
  std::vector<double> times;
  for (const auto& [a, b] : pairs) {
    seconds += std::chrono::duration<double>(*a->run.finished - a->run.started).count();
    for (const Result& result : a->results) {
      rounds.push_back(static_cast<double>(result.timing->rounds.size()));
      times.push_back(median_ns(result).value_or(0) / 1e6);
    }
  }
  const double a_round = seconds / std::accumulate(rounds.begin(), rounds.end(), 0.0);
  fmt::print(
      "- {}: {:.1f} s a case, builds included; {:.0f} to {:.0f} rounds (median {:.0f}) of {:.2f} "
      "s; cases take {:.1f} to {:.1f} ms. "
      "Smallest slowdown found in 90% of cases: {}\n",
      name, seconds / static_cast<double>(rounds.size()), stats::quantile(rounds, 0),
      stats::quantile(rounds, 1), stats::median(rounds), a_round, stats::quantile(times, 0),
      stats::quantile(times, 1),
      name == "slower" ? "not estimated." : least_found([pool = pool_of(pairs)](double change) {
                                              return resampled_comparisons(pool, 1 + change,
                                                                           change / 2, 50);
                                            }) + ", with half that as the threshold.");
}

void report_noise(const store::Store& store) {
  auto measured = measured_by_driver(store);
  std::map<std::string, Pairs> paired;
  for (const std::string name : {"quiet", "busy", "slower"}) {
    const std::vector<Measured>& b = measured[name + "-b"];
    for (std::size_t i = 0; i < b.size(); ++i)
      paired[name].emplace_back(&measured[name + "-a"].at(i), &b[i]);
  }
  // Each quiet run against the next that started two minutes later or more, for both names.
  Pairs apart;
  for (const char* driver : {"quiet-a", "quiet-b"}) {
    for (const Measured& a : measured[driver]) {
      const auto b = std::ranges::find_if(measured[driver], [&](const Measured& later) {
        return later.run.started >= a.run.started + std::chrono::minutes(2);
      });
      if (b != measured[driver].end()) apart.emplace_back(&a, &*b);
    }
  }
  Pairs doubled;
  for (const Measured& b : measured["doubled-b"]) {
    for (const Measured& a : measured["quiet-a"]) doubled.emplace_back(&a, &b);
  }

  report::Table table({{"Experiment"},
                       {"Counted"},
                       {"bench compare"},
                       {"resampled"},
                       {"with no history"},
                       {"U test, one process"},
                       {"U test, every process"}});
  const auto add_row = [&](const char* name, const char* counted, const Pairs& pairs,
                           std::string (*figure)(const Verdicts&)) {
    if (pairs.empty()) return;
    const bool one_run = pairs.front().first->run.id == pairs.front().second->run.id;
    table.add_row(
        {name, counted, figure(by_compare(store, pairs)),
         one_run ? figure(resampled_comparisons(pool_of(pairs), 1, Policy{}.threshold, 2000)) : "",
         one_run ? "" : figure(without_history(pairs)), figure(by_u_test(pairs, one_process)),
         figure(by_u_test(pairs, every_process))});
  };
  add_row("Two names, quiet", "comparisons with a false verdict", paired["quiet"],
          with_false_verdict);
  add_row("Two names, busy", "comparisons with a false verdict", paired["busy"],
          with_false_verdict);
  add_row("Two names, quiet", "cases called the same", paired["quiet"], called<stats::Speed::same>);
  add_row("One side 10% slower", "cases found", paired["slower"], called<stats::Speed::slower>);
  add_row("Two runs minutes apart", "comparisons with a false verdict", apart, with_false_verdict);
  add_row("One run 2x slower", "cases found", doubled, called<stats::Speed::slower>);
  if (table.empty()) throw std::runtime_error("the database holds no finished run of `collect`");
  table.print_markdown(std::cout);
  std::cout << std::endl;

  for (const auto& [name, pairs] : paired) {
    if (!pairs.empty()) print_cost(name, pairs);
  }
  if (apart.empty()) return;
  fmt::print("- separate runs with no history: smallest slowdown found in 90% of cases: {}.\n",
             least_found([&](double change) { return without_history(apart, 1 + change); }));
}

}  // namespace
}  // namespace clbench

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: noise-report DATABASE");
  clbench::report_noise(clbench::store::Store::open_to_read(argv[1]));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "noise-report: " << error.what() << '\n';
  return 2;
}
