#include "harness/run/jobs/benchmark_json.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <utility>
#include "support/json.hpp"

namespace clbench::jobs {
namespace {

using Benchmarks = std::map<std::string, ReportedBenchmark>;

constexpr std::string_view json_space = " \t\r\n";

bool consume(std::string_view& text, char letter) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(json_space)));
  if (!text.starts_with(letter)) return false;
  text.remove_prefix(1);
  return true;
}

/// Takes the rest of an object, whose brace is gone. Google Benchmark writes NaN and infinities as
/// bare words, which JSON lacks; they become null. The result is discarded if it is no object.
Json take_object(std::string_view& text) {
  constexpr int max_depth = 16;
  std::string object = "{";
  bool in_string = false;
  for (int depth = 1; depth > 0 && depth <= max_depth && !text.empty();) {
    std::size_t length =
        in_string && text.front() == '\\' ? std::min<std::size_t>(2, text.size()) : 1;
    std::string_view token = text.substr(0, length);
    for (const std::string_view word : {"nan", "-nan", "inf", "-inf", "infinity", "-infinity"}) {
      if (in_string || !boost::istarts_with(text, word)) continue;
      length = word.size();
      token = "null";
    }
    if (token == "\"") in_string = !in_string;
    if (!in_string) depth += int{token == "{" || token == "["} - int{token == "}" || token == "]"};
    object += token;
    text.remove_prefix(length);
  }
  return Json::parse(object, nullptr, false);
}

double number_or_zero(const Json& entry, const char* key) {
  return entry.contains(key) && entry[key].is_number() ? entry[key].get<double>() : 0;
}

/// Gathers the entries of one report.
class BenchmarkList {
 public:
  explicit BenchmarkList(Benchmarks& benchmarks) : benchmarks_(benchmarks) {}

  void add(const Json& entry) {
    const bool aggregate = entry.value("run_type", "") == "aggregate";
    const std::string name = name_of(entry);
    if ((aggregate && entry.value("aggregate_name", "") != "median") ||
        is_unmarked_aggregate(entry, name))
      return;
    if (entry.value("error_occurred", false)) {
      benchmarks_[name] = {Status::wrong, entry.value("error_message", "")};
    } else if (entry.value("skipped", false)) {
      benchmarks_.try_emplace(name,
                              ReportedBenchmark{Status::skip, entry.value("skip_message", "")});
    } else if (entry.contains("real_time")) {
      add_time(entry, name, aggregate);
    }
  }

 private:
  /// Two benchmarks can have one name.
  std::string name_of(const Json& entry) {
    const auto name = entry.at(entry.contains("run_name") ? "run_name" : "name").get<std::string>();
    auto& namesakes = namesakes_[name];
    const std::pair index{number_or_zero(entry, "family_index"),
                          number_or_zero(entry, "per_family_instance_index")};
    const std::size_t number = namesakes.try_emplace(index, namesakes.size() + 1).first->second;
    return number == 1 ? name : fmt::format("{}#{}", name, number);
  }

  /// Before version 1.5, only its name told.
  bool is_unmarked_aggregate(const Json& entry, const std::string& name) const {
    return !entry.contains("run_type") &&
           (name.ends_with("_mean") || name.ends_with("_median") || name.ends_with("_stddev")) &&
           benchmarks_.contains(name.substr(0, name.rfind('_')));
  }

  void add_time(const Json& entry, const std::string& name, bool aggregate) {
    const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    const double ns = number_or_zero(entry, "real_time") * units.at(entry.value("time_unit", "ns"));
    if (!(ns > 0 && ns < 1e18)) {
      benchmarks_.try_emplace(name,
                              ReportedBenchmark{Status::skip, "its time is zero or not a number"});
      return;
    }
    ReportedBenchmark& benchmark = benchmarks_[name];
    // The median stands in only where the repetitions themselves were not reported.
    if (aggregate && !benchmark.times_ns.empty()) return;
    benchmark.times_ns.push_back(static_cast<float>(ns));
    benchmark.work = {.bytes = number_or_zero(entry, "bytes_per_second") * ns * 1e-9,
                      .items = number_or_zero(entry, "items_per_second") * ns * 1e-9};
  }

  Benchmarks& benchmarks_;
  std::map<std::string, std::map<std::pair<double, double>, std::size_t>> namesakes_;
};

/// Takes a list whose bracket is gone. False if it does not end as a list should.
bool take_list(std::string_view& text, BenchmarkOutput& output) {
  BenchmarkList list(output.benchmarks);
  // Some other tool's list may hold anything.
  if (!consume(text, '{')) return text.find_first_not_of(json_space) != std::string_view::npos;
  do {
    const Json entry = take_object(text);
    if (entry.is_discarded()) return false;
    try {
      list.add(entry);
    } catch (const std::exception&) {
      // Any other is some other tool's entry.
      if (entry.contains("real_time"))
        output.note = "a benchmark was left out, for it has no name or an unknown time_unit";
    }
  } while (consume(text, ',') && consume(text, '{'));
  return consume(text, ']');
}

/// Moves to just inside the value of the next `key` that opens with `opening`.
bool enter_value(std::string_view& text, std::string_view key, char opening) {
  for (auto at = text.find(key); at != std::string_view::npos; at = text.find(key)) {
    text.remove_prefix(at + key.size());
    if (consume(text, ':') && consume(text, opening)) return true;
  }
  return false;
}

}  // namespace

BenchmarkOutput benchmark_output_in(std::string_view text) {
  BenchmarkOutput output;
  std::string_view context = text;
  bool listed = false;
  while (enter_value(text, "\"benchmarks\"", '[')) {
    listed = true;
    if (!take_list(text, output))
      output.loss = "its list of benchmarks is cut short or damaged, so results are lost";
  }
  if (!enter_value(context, "\"context\"", '{')) return output;
  if (!listed && context.find("\"num_cpus\"") != std::string_view::npos)
    output.loss = "its benchmarks' report ends before their list";
  if (listed && take_object(context).is_discarded())
    output.note = "the context of its benchmarks is not valid JSON";
  return output;
}

}  // namespace clbench::jobs
