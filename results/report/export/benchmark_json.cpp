#include <fmt/format.h>

#include "results/report/export/export.hpp"
#include "results/report/format.hpp"
#include "results/report/views/wording.hpp"
#include "support/json.hpp"

namespace clbench::report {
namespace {

Json benchmark_entry(const std::string& name, const Timing& timing, double ns) {
  Json entry = {{"name", name},     {"run_name", name}, {"repetitions", timing.rounds.size()},
                {"threads", 1},     {"real_time", ns},  {"cpu_time", ns},
                {"time_unit", "ns"}};
  const auto add_rate = [&](const char* field, double amount) {
    if (amount > 0 && ns > 0) entry[field] = amount / ns * 1e9;
  };
  add_rate("bytes_per_second", timing.work.bytes);
  add_rate("items_per_second", timing.work.items);
  add_rate("flops_per_second", timing.work.flops);
  return entry;
}

void add_benchmark(Json& benchmarks, const std::string& name, const Result& result, int family) {
  const auto add = [&](std::optional<double> ns, const Json& fields) {
    if (!ns) return;
    Json entry = benchmark_entry(name, *result.timing, *ns);
    entry.update({{"family_index", family}, {"per_family_instance_index", 0}});
    entry.update(fields);
    benchmarks.push_back(std::move(entry));
  };
  const std::vector<RoundSamples>& rounds = result.timing->rounds;
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    add(median_ns(std::vector<RoundSamples>{rounds[i]}),
        {{"run_type", "iteration"}, {"repetition_index", i}, {"iterations", rounds[i].size()}});
  }
  add(median_ns(result), {{"name", name + "_median"},
                          {"run_type", "aggregate"},
                          {"aggregate_name", "median"},
                          {"aggregate_unit", "time"},
                          {"iterations", rounds.size()}});
}

}  // namespace

void write_benchmark_json(std::ostream& out, const RunSummary& summary) {
  const auto devices = summary.by_device();
  const std::vector<std::string> headings = device_headings(devices);
  Json benchmarks = Json::array();
  int family = 0;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    for (const JudgedResult* row : devices[i]) {
      if (!row->result.timing || row->result.status != Status::pass) continue;
      const std::string& id = row->result.case_id;
      add_benchmark(benchmarks, devices.size() == 1 ? id : headings[i] + "/" + id, row->result,
                    family++);
    }
  }
  const Run& run = summary.run;
  const Json context = {{"date", iso_moment(run.started)},
                        {"host_name", run.host.name},
                        {"executable", "bench"},
                        {"num_cpus", run.host.cores},
                        {"caches", Json::array()},
                        {"json_schema_version", 1},
                        {"label", run.label}};
  out << printed_json({{"context", context}, {"benchmarks", benchmarks}});
}

}  // namespace clbench::report
