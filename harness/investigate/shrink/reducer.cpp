#include "harness/investigate/shrink/reducer.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>

namespace clbench::shrink {
namespace {

/// The cheap ones with the most to gain come first. They are also tried again when all else is
/// spent.
constexpr ReductionPass coarse_passes[] = {{"unused code", remove_unused, true},
                                           {"work sizes", shrink_work},
                                           {"statements", remove_statements, true},
                                           {"unused code", remove_unused, true},
                                           {"qualifiers and brackets", remove_noise, true},
                                           {"branches and loops", unwrap_statements},
                                           {"braces", remove_braces, true},
                                           {"typedefs", expand_typedefs, true}};

constexpr ReductionPass fine_passes[] = {{"assigned values", flatten_expressions, true},
                                         {"unused code", remove_unused, true},
                                         {"functions", inline_functions},
                                         {"parameters", remove_parameters},
                                         {"variables", inline_variables},
                                         {"expressions", simplify_expressions},
                                         {"unused code", remove_unused, true},
                                         {"variables", merge_variables}};

constexpr ReductionPass last_passes[] = {{"qualifiers and brackets", remove_noise, true},
                                         {"names", shorten_names, true},
                                         {"numbers", lower_numbers},
                                         {"data", shrink_data},
                                         {"work sizes", shrink_work},
                                         {"declarations", join_declarations},
                                         {"braces", remove_braces, true}};

/// The same for a change that is offered again, wherever other changes have moved it to.
std::string key_of(const Change& change, const Syntax& syntax) {
  std::string key;
  for (const Edit& edit : change.edits) {
    const Range around{edit.range.begin - std::min<std::size_t>(edit.range.begin, 3),
                       std::min(edit.range.end + 2, syntax.code.size())};
    key += text_of(part_of(syntax.code, around)) + '\0' + text_of(edit.replacement) + '\0';
  }
  return key;
}

/// Nothing if the changes make it no smaller.
std::optional<Plan> changed(Plan plan, const Syntax& syntax, std::span<const Change> changes) {
  std::vector<Edit> edits;
  for (const Change& change : changes) {
    edits.insert(edits.end(), change.edits.begin(), change.edits.end());
    if (change.to_launch) change.to_launch(plan);
  }
  if (edits.empty()) return plan;
  const Code code = edited(syntax.code, std::move(edits));
  plan.programs[0].source = text_of(code);
  return cost_of(code) < cost_of(syntax.code) ? std::optional(std::move(plan)) : std::nullopt;
}

}  // namespace

Reducer::Reducer(Plan first, std::list<Interestingness>& judges,
                 std::function<bool()> is_out_of_time, Listener listener)
    : judges_(judges),
      is_out_of_time_(std::move(is_out_of_time)),
      listener_(std::move(listener)),
      history_{std::move(first)} {}

bool Reducer::is_interesting(const Plan& plan, Interestingness& judge) {
  if (is_out_of_time_()) throw OutOfTime();
  const std::string fingerprint = fingerprint_of(plan);
  std::unique_lock lock(mutex_);
  if (const auto known = verdicts_.find(fingerprint); known != verdicts_.end())
    return known->second;
  lock.unlock();
  const Verdict verdict = judge.judge(plan);
  lock.lock();
  ++tries_;
  // Once piglit's single tolerance shows the bug, it must go on showing it.
  const bool holds = verdict.objection.empty() && (verdict.test_fails || !test_has_failed_);
  test_has_failed_ |= holds && verdict.test_fails;
  return verdicts_[fingerprint] = holds;
}

void Reducer::accept(Plan plan, const char* pass) {
  listener_(history_.emplace_back(std::move(plan)), pass, tries_);
}

bool Reducer::try_plan(const Plan& plan, const char* pass) {
  if (!is_interesting(plan, judges_.front())) return false;
  accept(plan, pass);
  return true;
}

bool Reducer::try_source(std::string_view source, Interestingness& judge) {
  const Code code = code_of(source);
  std::unique_lock lock(mutex_);
  Plan plan = history_.back();
  lock.unlock();
  plan.programs[0].source = text_of(code);
  if (!is_interesting(plan, judge)) return false;
  lock.lock();
  if (cost_of(code) < cost_of(code_of(history_.back().programs[0].source)))
    accept(std::move(plan), "C-Vise");
  return true;
}

std::optional<std::size_t> Reducer::first_success(const ReductionPass& pass, const Syntax& syntax,
                                                  const Changes& changes, std::size_t from,
                                                  std::size_t chunk) {
  std::atomic<std::size_t> cursor = from;
  std::map<std::size_t, Plan> successes;
  const auto search = [&](Interestingness& judge) {
    for (std::size_t at = 0; (at = cursor.fetch_add(chunk)) < changes.size();) {
      const auto some = std::span(changes).subspan(at, std::min(chunk, changes.size() - at));
      const std::string key = some.size() == 1 ? key_of(some[0], syntax) : "";
      if (const std::lock_guard lock(mutex_); !key.empty() && fruitless_.contains(key)) continue;
      auto plan = changed(history_.back(), syntax, some);
      const bool succeeds = plan && is_interesting(*plan, judge);
      const std::lock_guard lock(mutex_);
      if (!succeeds) {
        fruitless_.insert(key);
        continue;
      }
      successes.emplace(at, std::move(*plan));
      cursor = changes.size();
    }
  };
  std::vector<std::future<void>> searches;
  for (Interestingness& judge : judges_) searches.push_back(std::async(search, std::ref(judge)));
  for (auto& one : searches) one.get();
  if (successes.empty()) return std::nullopt;
  accept(std::move(successes.begin()->second), pass.name);
  return successes.begin()->first;
}

bool Reducer::run_pass(const ReductionPass& pass) {
  const std::size_t before = history_.size();
  std::size_t from = 0;
  for (std::size_t chunk = pass.combines ? SIZE_MAX : 1; chunk > 0;) {
    const Syntax syntax(code_of(history_.back().programs[0].source));
    const Changes changes = pass.changes(history_.back(), syntax);
    chunk = std::min(chunk, changes.size());
    const auto success =
        chunk == 0 ? std::nullopt : first_success(pass, syntax, changes, from, chunk);
    from = success.value_or(0);
    // If all of them worked at once, they may have made way for more.
    if (success && chunk == changes.size() && pass.combines) {
      chunk = SIZE_MAX;
    } else if (!success) {
      chunk /= chunk > 8 ? 3 : 2;
    }
  }
  return history_.size() > before;
}

void Reducer::run_passes() {
  const auto run_all = [&](std::span<const ReductionPass> passes) {
    bool any = false;
    for (const ReductionPass& pass : passes) any |= run_pass(pass);
    return any;
  };
  // What was fruitless may not be so after other changes.
  for (bool is_last_look = false;; fruitless_.clear()) {
    const bool found = run_all(coarse_passes);
    if (is_last_look && !found) break;
    while (run_all(coarse_passes) || run_all(fine_passes)) {
    }
    is_last_look = true;
  }
  while (run_all(last_passes) && (run_all(coarse_passes) || run_all(fine_passes))) {
  }
}

}  // namespace clbench::shrink
