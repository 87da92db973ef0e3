#include "results/signature/groups.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <unordered_map>

#include "results/signature/expectations.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::signatures {
namespace {

/// Sorts failures into groups, signing each distinct one once.
class Grouper {
 public:
  Grouper(const store::Store& store, const Policy& policy) : store_(store), policy_(policy) {}

  void add(const store::FailedResult& result) {
    for (const std::int64_t number : result.failures) {
      SignatureGroup* group = group_of(number, result.series->case_id);
      if (group == nullptr) continue;
      auto& seen = group->occurrences;
      if (seen.empty() || seen.back().run != result.run || seen.back().series != result.series) {
        seen.push_back(
            {result.run, result.started, result.series, result.target, result.attempts, 0, number});
      }
      ++seen.back().hits;
    }
  }

  std::map<std::string, SignatureGroup>& groups() { return groups_; }

 private:
  SignatureGroup* group_of(std::int64_t number, const std::string& case_id) {
    const store::FailureOutline outline = store_.failure_outline(number);
    const auto [known, is_new] =
        signed_[case_id].try_emplace({outline.likeness, gist_of_output(outline.output)}, nullptr);
    if (!is_new) return known->second;
    const Failure failure = store_.failure(number);
    if (!has_signature(failure.status)) return nullptr;
    const Signature signature = signature_of(failure, case_id, policy_);
    SignatureGroup& group = groups_[signature.id];
    group.signature = signature;
    group.status = failure.status;
    return known->second = &group;
  }

  const store::Store& store_;
  const Policy& policy_;
  std::map<std::string, SignatureGroup> groups_;
  using Facts = std::pair<decltype(store::FailureOutline::likeness), std::string>;
  std::unordered_map<std::string, std::map<Facts, SignatureGroup*>> signed_;  ///< by case
};

/// The newest occurrence in each series, newest first.
std::vector<const Occurrence*> latest_in_each_series(const SignatureGroup& group) {
  std::vector<const Occurrence*> latest;
  std::set<const Series*> seen;
  for (auto one = group.occurrences.rbegin(); one != group.occurrences.rend(); ++one) {
    if (seen.insert(one->series.get()).second) latest.push_back(&*one);
  }
  return latest;
}

Trend trend_of(const store::Store& store, const SignatureGroup& group) {
  const auto cleared = [&](const Occurrence* last) {
    return store.ran_since(*last->series, last->started);
  };
  if (std::ranges::all_of(latest_in_each_series(group), cleared)) return Trend::gone;
  return group.occurrences.front().run == group.occurrences.back().run ? Trend::fresh
                                                                       : Trend::ongoing;
}

bool is_expected(const store::Store& store, const Policy& policy, const SignatureGroup& group) {
  return std::ranges::all_of(latest_in_each_series(group), [&](const Occurrence* one) {
    return std::ranges::any_of(policy.expectations, [&](const Expectation& entry) {
      return !entry.signature.empty() &&
             covers(entry, one->series->device.driver, one->series->case_id) &&
             (entry.signature == group.signature.id ||
              answers_to(entry.signature, store.failure(one->failure), one->series->case_id,
                         policy));
    });
  });
}

bool once_had_id(const store::Store& store, const Policy& policy, const SignatureGroup& group,
                 const std::string& id) {
  std::set<std::pair<std::int64_t, const Series*>> tried;
  return std::ranges::any_of(group.occurrences, [&](const Occurrence& one) {
    return tried.emplace(one.failure, one.series.get()).second &&
           answers_to(id, store.failure(one.failure), one.series->case_id, policy);
  });
}

/// The product of the numbers in the id's named axes: 1000 for "matmul/tuned/f32/n:1000".
double size_in_id(const std::string& case_id) {
  double size = 1;
  for (const std::string_view axis : split(case_id, "/")) {
    if (axis.find(':') == std::string_view::npos) continue;
    for (const std::string_view number : split(axis.substr(axis.find(':') + 1), "x")) {
      size *= std::max(1.0, std::strtod(std::string(number).c_str(), nullptr));
    }
  }
  return size;
}

}  // namespace

std::string_view name_of(Trend trend) {
  return std::array{"new", "ongoing", "gone"}.at(static_cast<std::size_t>(trend));
}

std::set<std::string> SignatureGroup::drivers() const {
  std::set<std::string> names;
  for (const Occurrence* one : latest_in_each_series(*this))
    names.insert(one->series->device.driver);
  return names;
}

std::set<std::string> SignatureGroup::cases() const {
  std::set<std::string> ids;
  for (const Occurrence* one : latest_in_each_series(*this)) ids.insert(one->series->case_id);
  return ids;
}

std::vector<SignatureGroup> signature_groups(const store::Store& store, const Policy& policy,
                                             const FailureFilter& filter) {
  Grouper grouper(store, policy);
  for (const store::FailedResult& result : store.failed_results()) {
    if (passes_filter(filter.drivers, result.series->device.driver) &&
        passes_filter(filter.cases, result.series->case_id)) {
      grouper.add(result);
    }
  }
  std::vector<SignatureGroup> groups;
  for (auto& entry : grouper.groups()) {
    SignatureGroup& group = entry.second;
    group.trend = trend_of(store, group);
    group.expected = is_expected(store, policy, group);
    std::erase_if(group.occurrences,
                  [&](const Occurrence& one) { return filter.run && one.run != *filter.run; });
    if (!group.occurrences.empty()) groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, {}, [](const SignatureGroup& group) {
    return std::pair(group.trend, -std::ssize(group.occurrences));
  });
  return groups;
}

SignatureGroup find_signature(const store::Store& store, const Policy& policy,
                              const std::string& id, const FailureFilter& filter) {
  std::vector<SignatureGroup> groups = signature_groups(store, policy, filter);
  std::vector<std::string> ids;
  std::vector<SignatureGroup*> found;
  for (SignatureGroup& group : groups) {
    if (ids.emplace_back(group.signature.id).starts_with(id)) found.push_back(&group);
  }
  if (found.empty()) {
    for (SignatureGroup& group : groups) {
      if (once_had_id(store, policy, group, id)) found.push_back(&group);
    }
  }
  if (found.empty()) {
    throw InputError(fmt::format("no failure has the signature '{}' (`bench crashes` lists them){}",
                                 id, did_you_mean(id, ids)));
  }
  if (found.size() == 1) {
    SignatureGroup& group = *found.front();
    if (filter.drivers.empty() && filter.cases.empty() && !filter.run) return std::move(group);
    group.unfiltered = find_signature(store, policy, group.signature.id).occurrences;
    return std::move(group);
  }
  std::string message = fmt::format("'{}' stands for several signatures; name one:", id);
  for (const SignatureGroup* group : found) {
    message += fmt::format("\n  {}  {}", group->signature.id, group->signature.title);
  }
  throw InputError(message);
}

Example smallest_example(const store::Store& store, const SignatureGroup& group) {
  const std::vector<const Occurrence*> candidates = latest_in_each_series(group);
  const auto size_of = [](const Occurrence* one) { return size_in_id(one->series->case_id); };
  const double least = size_of(std::ranges::min(candidates, {}, size_of));
  std::optional<Example> best;
  std::set<std::string> tried;
  for (const Occurrence* one : candidates) {
    if (size_of(one) > least || !tried.insert(one->series->case_id).second) continue;
    Result result = store.result(one->run, *one->series, store::Depth::evidence).value();
    // A case with no plan gives no reproducer, so it comes last.
    const auto bulk = [](const Result& of) {
      return std::pair(of.plan.json.empty(), of.plan.size());
    };
    if (!best || bulk(result) < bulk(best->result)) {
      best = {one->run, std::move(result), store.failure(one->failure)};
    }
  }
  return std::move(best).value();
}

}  // namespace clbench::signatures
