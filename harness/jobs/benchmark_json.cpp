#include "harness/jobs/benchmark_json.hpp"

#include <sstream>

#include "support/json.hpp"

namespace clbench::jobs {
namespace {

/// From the first object that has a list of benchmarks.
Json benchmark_list(std::string_view output) {
  const auto key = output.find("\"benchmarks\"");
  if (key == std::string_view::npos) return Json::array();
  std::istringstream text{std::string(output)};
  for (auto brace = output.find('{'); brace < key; brace = output.find('{', brace + 1)) {
    text.clear();
    text.seekg(static_cast<std::streamoff>(brace));
    try {
      Json document;
      text >> document;
      if (document.contains("benchmarks")) return std::move(document["benchmarks"]);
      brace = static_cast<std::size_t>(text.tellg()) - 1;
    } catch (const Json::exception&) {
      continue;  // a brace in the program's other output
    }
  }
  return Json::array();
}

void add_entry(const Json& entry, std::map<std::string, ReportedBenchmark>& benchmarks) {
  const bool aggregate = entry.value("run_type", "") == "aggregate";
  if (aggregate && entry.value("aggregate_name", "") != "median") return;
  const auto name = entry.contains("run_name") ? entry["run_name"].get<std::string>()
                                               : entry.at("name").get<std::string>();
  if (entry.value("error_occurred", false)) {
    benchmarks[name] = {Status::wrong, entry.value("error_message", "")};
    return;
  }
  if (entry.value("skipped", false)) {
    benchmarks.try_emplace(name, ReportedBenchmark{Status::skip, entry.value("skip_message", "")});
    return;
  }
  const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const double ns = entry.at("real_time").get<double>() * units.at(entry.value("time_unit", "ns"));
  if (!(ns > 0 && ns < 1e18)) return;
  ReportedBenchmark& benchmark = benchmarks[name];
  // The median stands in only where the repetitions themselves were not reported.
  if (aggregate && !benchmark.times_ns.empty()) return;
  benchmark.times_ns.push_back(static_cast<float>(ns));
  benchmark.work = {.bytes = entry.value("bytes_per_second", 0.0) * ns * 1e-9,
                    .items = entry.value("items_per_second", 0.0) * ns * 1e-9};
}

}  // namespace

std::map<std::string, ReportedBenchmark> reported_benchmarks(std::string_view output) {
  std::map<std::string, ReportedBenchmark> benchmarks;
  for (const Json& entry : benchmark_list(output)) {
    try {
      add_entry(entry, benchmarks);
    } catch (const std::exception&) {
      continue;  // some other tool's list of benchmarks
    }
  }
  return benchmarks;
}

}  // namespace clbench::jobs
