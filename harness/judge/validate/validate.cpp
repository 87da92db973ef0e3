#include "harness/judge/validate/validate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_set>

#include "harness/judge/model/model.hpp"
#include "harness/judge/validate/advice.hpp"
#include "harness/judge/validate/failed_calls.hpp"
#include "harness/judge/validate/launch_plan.hpp"
#include "harness/judge/validate/portability.hpp"
#include "plans/trace/text.hpp"
#include "results/signature/expectations.hpp"
#include "support/hash.hpp"

namespace clbench::validate {
namespace {

using model::Mistake;
using trace::Call;

/// Each pass can show further launches to be of interest, but few traces need more than two.
constexpr int most_passes = 5;

bool is_api_call(const Call& call) { return call.prototype().action != trace::Action::host; }

/// Returns the call with that number, or null. What the recorder noticed between two calls has no
/// place, so the next call of its thread stands for it.
const Call* call_numbered(const trace::Trace& trace, std::uint64_t number) {
  const auto found = std::ranges::lower_bound(trace.calls, number, {}, &Call::number);
  if (found == trace.calls.end() || found->number != number) return nullptr;
  if (is_api_call(*found) || found->site != 0) return &*found;
  const auto end = found + std::min<std::ptrdiff_t>(trace.calls.end() - found, 1024);
  const auto next = std::find_if(found, end, [&](const Call& call) {
    return is_api_call(call) && call.thread == found->thread;
  });
  return &*(next == end ? found : next);
}

/// Runs the model over one trace, as often as it takes to learn what the kernels in question touch.
class Analysis {
 public:
  Analysis(const trace::Trace& trace, const Evidence& evidence) : trace_(trace) {
    Portability portability(trace, evidence.other_devices);
    run_model([&](model::Model& model, const Call& call, const model::Expectation& expected) {
      if (auto failure = explain_failure(model.state(), call, expected))
        of_single_calls_.push_back(std::move(*failure));
      if (call.function == trace::Function::host_access && call["ptr"].is_null())
        notes.emplace(
            "This system has no watchpoints for a program to use, so memory that is used too early "
            "is not seen. They need perf_event_open, which containers and "
            "kernel.perf_event_paranoid may forbid.");
      portability.check(model.state(), call, expected, of_single_calls_);
    });
    if (evidence.pool != nullptr) settle_warnings(Footprints(*evidence.pool, evidence.launches));
  }

  std::vector<model::Finding> take_findings() {
    std::ranges::move(of_single_calls_, std::back_inserter(findings_));
    return std::move(findings_);
  }

  std::set<std::string> notes;

 private:
  template <class Preview>
  void run_model(Preview preview) {
    model::Model model(false);
    follow(model, trace_, [&](const Call& call, const model::Expectation& expected) {
      preview(model, call, expected);
    });
    findings_ = model.findings();
    racing_writers_ = model.state().racing_writers;
    if (!model.state().saw_every_call)
      notes.emplace(
          "The program calls an extension whose effects are not known, so what is found after that "
          "call is only a warning.");
  }

  /// Returns the launches on whose accesses a warning depends.
  std::unordered_set<std::uint64_t> suspects() const {
    std::unordered_set<std::uint64_t> launches;
    for (const model::Finding& finding : findings_) {
      const bool is_of_accesses = finding.kind == Mistake::hazard ||
                                  finding.kind == Mistake::used_while_mapped ||
                                  finding.kind == Mistake::host_memory_changed ||
                                  finding.kind == Mistake::use_after_release;
      if (finding.certain || !is_of_accesses) continue;
      for (const std::uint64_t number : {finding.call, finding.other_call}) {
        const Call* call = call_numbered(trace_, number);
        if (call != nullptr && is_launch(*call)) launches.insert(call->number);
      }
    }
    return launches;
  }

  void settle_warnings(Footprints footprints) {
    std::unordered_set<std::uint64_t> launches = suspects();
    for (int pass = 1; pass < most_passes && !launches.empty(); ++pass) {
      const std::uint64_t revision = footprints.revision();
      const auto racing_writers = std::move(racing_writers_);
      std::uint64_t launch_number = 0;
      run_model([&](model::Model& model, const Call& call, const model::Expectation& expected) {
        if (!is_launch(call)) return;
        ++launch_number;
        if (call.failed() || expected.result >= model::Result::refused) return;
        model.describe_next_launch(
            footprints.of({model.state(), call, launch_number, launches.contains(call.number),
                           !racing_writers.contains(call.number)}));
      });
      launches = suspects();
      if (footprints.revision() == revision) break;
    }
    if (!launches.empty() && !footprints.obstacles().empty())
      notes.insert(fmt::format("Some warnings could not be settled: {}.",
                               fmt::join(footprints.obstacles(), "; ")));
  }

  const trace::Trace& trace_;
  std::vector<model::Finding> findings_;
  std::vector<model::Finding> of_single_calls_;
  std::unordered_set<std::uint64_t> racing_writers_;
};

/// Applies what the program's end shows. Returns false if that leaves nothing of the finding.
bool weigh(model::Finding& finding, const trace::Trace& trace, const std::optional<Failure>& end) {
  const bool hung = end && end->status == Status::timeout;
  const bool was_cut_short = hung || (end && end->status == Status::crash);
  const bool is_left_undone =
      finding.kind == Mistake::leak || finding.subject == model::left_undone;
  if (is_left_undone && was_cut_short && !(hung && finding.kind == Mistake::never_set))
    return false;
  // A wait that never returned shows nothing if the program ended for another reason.
  if (finding.kind == Mistake::never_set)
    finding.certain = is_left_undone ? !trace.program_failed : finding.certain && hung;
  return true;
}

/// The findings of the model that have the same cause and the same places.
struct Group {
  const model::Finding* first = nullptr;  ///< the first that is certain, if any is
  std::uint64_t count = 0;
  std::uint64_t last_call = 0;
};

std::vector<Group> folded(const std::vector<model::Finding>& findings, const trace::Trace& trace) {
  using Where = std::pair<std::uint32_t, trace::Function>;
  const auto where = [](const Call* call) {
    return call == nullptr ? Where() : Where(call->site, call->function);
  };
  std::map<std::tuple<Mistake, Where, Where, std::string_view>, Group> groups;
  for (const model::Finding& finding : findings) {
    const Call* call = call_numbered(trace, finding.call);
    if (call == nullptr) continue;
    Where here = where(call), there = where(call_numbered(trace, finding.other_call));
    if (finding.kind == Mistake::portability) here = {};
    // In a loop, two commands race with each other both ways round.
    if (finding.kind == Mistake::hazard && there < here) std::swap(here, there);
    Group& group = groups[{finding.kind, here, there, finding.subject}];
    if (group.first == nullptr || (finding.certain && !group.first->certain))
      group.first = &finding;
    const bool is_again = std::exchange(group.last_call, call->number) == call->number;
    group.count += is_again && finding.kind != Mistake::leak ? 0 : 1;
  }
  std::vector<Group> all;
  all.reserve(groups.size());
  for (const auto& [key, group] : groups) all.push_back(group);
  std::ranges::stable_sort(all, {}, [](const Group& group) { return group.first->call; });
  return all;
}

Occurrence occurrence_of(const Call& call, const trace::Trace& trace, Places& places) {
  const bool is_call = is_api_call(call);
  return {call.number, is_call ? std::string(call.prototype().name) : "",
          is_call ? trace::call_text(call) : "the host's own access",
          call.site == 0 ? Place() : places.find(trace.sites.at(call.site - 1))};
}

std::string signature_of(const Finding& finding, std::string_view subject) {
  const auto words = [](const Occurrence& one) {
    const Place& place = one.place;
    return one.function + '\n' +
           (place.function.empty() ? place.library.substr(place.library.rfind('/') + 1)
                                   : place.function);
  };
  return hash_text(fmt::format("{}\n{}\n{}\n{}", finding.kind, subject, words(finding.call),
                               finding.other ? words(*finding.other) : ""))
      .substr(0, 12);
}

Finding finding_of(const Group& group, const trace::Trace& trace, Places& places) {
  const model::Finding& first = *group.first;
  const Call& call = *call_numbered(trace, first.call);
  const Advice advice = advice_for(first.kind);
  Finding finding{
      .kind = std::string(name_of(first.kind)),
      .is_error = first.certain,
      .is_undefined = model::is_undefined(first),
      .message = first.message,
      .call = occurrence_of(call, trace, places),
      .rule = std::string(advice.rule),
      .section = std::string(first.section.empty() ? call.prototype().section : first.section),
      .mend = std::string(advice.mend),
      .count = group.count};
  if (const Call* other = call_numbered(trace, first.other_call))
    finding.other = occurrence_of(*other, trace, places);
  if (first.kind == Mistake::leak && group.count > 1)
    finding.message = fmt::format("{} objects that {} makes here are never released", group.count,
                                  call.prototype().name);
  finding.signature = signature_of(finding, first.subject);
  return finding;
}

}  // namespace

bool Validation::has_error() const {
  return std::ranges::any_of(
      findings, [](const Finding& finding) { return finding.is_error && !finding.accepted_by; });
}

const Finding* Validation::first_undefined() const {
  const auto found = std::ranges::find_if(findings, [](const Finding& finding) {
    return finding.is_undefined && !finding.accepted_by;
  });
  return found == findings.end() ? nullptr : &*found;
}

void add_findings(Validation& validation, const trace::Trace& trace, const Evidence& evidence) {
  validation.calls += api_call_count(trace);
  validation.calls_left_out += trace.calls_left_out;
  Analysis analysis(trace, evidence);
  std::vector<model::Finding> found;
  for (model::Finding& finding : analysis.take_findings()) {
    if (weigh(finding, trace, evidence.failure)) found.push_back(std::move(finding));
  }
  for (const std::string& note : analysis.notes) {
    if (std::ranges::count(validation.notes, note) == 0) validation.notes.push_back(note);
  }
  const auto key_of = [](const Finding& one) {
    return std::tuple(one.signature, one.is_error, one.call.place.address,
                      one.other ? one.other->place.address : 0);
  };
  std::map<decltype(key_of({})), std::size_t> earlier;
  for (std::size_t i = 0; i < validation.findings.size(); ++i)
    earlier[key_of(validation.findings[i])] = i;
  Places places;
  for (const Group& group : folded(found, trace)) {
    Finding finding = finding_of(group, trace, places);
    if (const auto same = earlier.find(key_of(finding)); same != earlier.end()) {
      validation.findings[same->second].count += finding.count;
    } else {
      validation.findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(validation.findings, std::greater(), &Finding::is_error);
}

void accept_expected(Validation& validation, const Policy& policy, const std::string& driver) {
  for (Finding& finding : validation.findings) {
    const auto entry = std::ranges::find_if(policy.expectations, [&](const Expectation& one) {
      return one.signature == finding.signature &&
             signatures::covers(one, driver, "validate/" + finding.kind);
    });
    if (entry != policy.expectations.end()) finding.accepted_by = *entry;
  }
}

}  // namespace clbench::validate
