#include "results/report/views/json.hpp"

#include "results/record_json.hpp"
#include "results/report/format.hpp"
#include "results/report/views/json_fields.hpp"
#include "results/report/views/wording.hpp"

namespace clbench::report {
namespace {

Json per_ns(double amount, std::optional<double> ns) {
  return amount > 0 && ns > 0.0 ? Json(amount / *ns) : Json();
}

Json run_fields(const Run& run) {
  return {{"run", run.id},
          {"key", run.key},
          {"label", run.label},
          {"started", iso_moment(run.started)},
          {"finished", run.finished ? Json(iso_moment(*run.finished)) : Json()},
          {"host", run.host.name},
          {"clbench_version", run.clbench_version},
          {"selection", run.selection},
          {"conditions", run.conditions},
          {"options", run.options},
          {"unusable_drivers", run.unusable_drivers},
          {"baselines", run.baselines},
          {"shards", run.shard.count},
          {"missing_shards", missing_shards(run)},
          {"excluded", run.excluded}};
}

Json cell_fields(const std::string& case_id, const std::string& driver, const Device& device) {
  Json fields = device_fields(driver, device);
  fields["case"] = case_id;
  return fields;
}

Json result_fields(const JudgedResult& row) {
  const Result& result = row.result;
  const Target& target = *result.target;
  const std::optional<double> ns = median_ns(result);
  const Timing* timing = ns ? &*result.timing : nullptr;
  Json fields = cell_fields(result.case_id, target.driver.name, target.device);
  fields["driver_version"] = target.driver.version;
  fields["host"] = target.host.name;
  fields["status"] = result.status;
  fields["phase"] = result.phase == Phase::none ? Json() : Json(result.phase);
  fields["detail"] = result.detail;
  fields["signature"] = row.signature ? Json(row.signature->id) : Json();
  fields["title"] = row.signature ? Json(row.signature->title) : Json();
  fields["signatures"] = Json::array();
  for (const signatures::Signature& signature : row.signatures)
    fields["signatures"].push_back(signature.id);
  fields["expected"] = row.expected.has_value();
  fields["expectation"] = row.expected ? expectation_fields(*row.expected) : Json();
  fields["attempts"] = result.attempts;
  fields["failed_attempts"] = result.failures.size();
  fields["fingerprint"] = result.fingerprint;
  fields["time_ns"] = ns;
  fields["gb_per_s"] = per_ns(timing ? timing->work.bytes : 0, ns);
  fields["gflop_per_s"] = per_ns(timing ? timing->work.flops : 0, ns);
  fields["clock"] = timing ? Json(timing->clock) : Json();
  fields["pairing"] = timing ? Json(timing->pairing) : Json();
  fields["rounds"] = timing ? timing->rounds.size() : 0;
  fields["build_ns"] = result.build_ns;
  fields["transfer_ns"] = result.transfer_ns;
  fields["event_ns"] = timing ? median_ns(*timing, Clock::event) : std::nullopt;
  fields["host_ns"] = timing ? median_ns(*timing, Clock::host) : std::nullopt;
  fields["timing_group"] = timing ? or_null(timing->group) : Json();
  fields["peak_memory"] = result.peak_memory;
  fields["parameters"] = result.parameters.empty() ? Json() : Json::parse(result.parameters);
  fields["referee"] = or_null(referee_of(result));
  const auto& batch = result.batch_failure;
  fields["batch_failure"] =
      batch ? Json{{"after", batch->after}, {"jobs", batch->jobs}, {"failure", batch->failure}}
            : Json();
  return fields;
}

Json group_fields(const signatures::SignatureGroup& group) {
  const Rate rate = rate_of(group);
  return {{"id", group.signature.id},
          {"title", group.signature.title},
          {"status", group.status},
          {"state", name_of(group.trend)},
          {"expected", group.expected},
          {"count", group.occurrences.size()},
          {"failed_attempts", rate.hits},
          {"attempts", rate.attempts},
          {"drivers", group.drivers()},
          {"cases", group.cases()},
          {"first_seen", iso_moment(group.occurrences.front().started)},
          {"last_seen", iso_moment(group.occurrences.back().started)},
          {"first_run", group.occurrences.front().run},
          {"last_run", group.occurrences.back().run}};
}

}  // namespace

std::string runs_json(const store::Store& store) {
  return printed_json({{"runs", array_of(store.runs(), [&](const Run& run) {
                          Json fields = run_fields(run);
                          Json& counts = fields["counts"] = Json::object();
                          for (const auto& entry : store.status_counts(run.id)) {
                            counts[std::string(name_of(entry.first))] = entry.second;
                          }
                          return fields;
                        })}});
}

std::string run_json(const RunSummary& summary) {
  Json fields = run_fields(summary.run);
  fields["results"] = array_of(summary.results, result_fields);
  fields["missing"] = array_of(summary.missing, [](const MissingResult& one) {
    return cell_fields(one.case_id, one.driver, one.device);
  });
  fields["fixed"] = array_of(summary.fixed, expectation_fields);
  if (const auto left_out = summary.launches_left_out(); !left_out.empty())
    fields["launches_left_out"] = left_out;
  return printed_json(fields);
}

std::string signatures_json(const std::vector<signatures::SignatureGroup>& groups) {
  return printed_json({{"signatures", array_of(groups, group_fields)}});
}

std::string signature_json(const SignatureDetail& detail) {
  const Result& result = detail.example.result;
  Json fields = group_fields(detail.group);
  fields["builds"] = array_of(detail.builds, [](const BuildTally& tally) {
    Json build = tally.build;
    build["result_count"] = tally.results;
    build["passed_results"] =
        tally.statuses.contains(Status::pass) ? tally.statuses.at(Status::pass) : 0;
    build["failed_results"] = tally.failed;
    return build;
  });
  Json& example = fields["example"] =
      cell_fields(result.case_id, result.target->driver.name, result.target->device);
  example["run"] = detail.example.run;
  example["command"] = result.command;
  example["failure"] = detail.example.failure;
  return printed_json({{"signatures", Json::array({fields})}});
}

}  // namespace clbench::report
