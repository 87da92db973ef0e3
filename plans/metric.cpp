#include "plans/metric.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/regex.hpp>
#include <charconv>
#include <cmath>
#include <map>
#include "support/error.hpp"

namespace clbench {
namespace {

/// What a figure of 1 comes to. For a rate, the work is not empty.
MetricReading one_of(const std::string& unit) {
  const std::map<std::string, double> times{
      {"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  if (times.contains(unit)) return {times.at(unit)};
  const std::string lower = boost::to_lower_copy(unit);
  boost::smatch parts;
  const boost::regex rate("([kmgt]?)(i?)(b/s|bps|flops|flop/s|ops|op/s)|.*/s");
  if (!regex_match(lower, parts, rate)) {
    throw InputError(
        fmt::format("'unit' must be a time (ns, us, ms, s) or a rate (such as GB/s, MiB/s, "
                    "GFLOP/s, GOP/s or frames/s), not '{}'",
                    unit));
  }
  const bool bytes = parts.str(3).starts_with('b');
  const auto power = parts.length(1) == 0 ? 0 : std::string_view("kmgt").find(parts.str(1)) + 1;
  const double per_second = std::pow(bytes && parts.length(2) > 0 ? 1024 : 1000, power);
  // Enough work that even a GPU's time for it is far above the noise of a launch.
  const double amount = bytes ? 1e9 : parts[3].matched ? 1e12 : 1e6;
  MetricReading one{amount / per_second * 1e9};
  (bytes                           ? one.work.bytes
   : parts.str(3).starts_with('f') ? one.work.flops
                                   : one.work.items) = amount;
  return one;
}

boost::regex compiled(const std::string& pattern) {
  try {
    return boost::regex(pattern, boost::regex::perl | boost::regex::no_mod_s);
  } catch (const boost::regex_error& error) {
    throw InputError(fmt::format("'pattern' is no regular expression: {}", error.what()));
  }
}

}  // namespace

void check_metric(const Metric& metric) {
  one_of(metric.unit);
  if (compiled(metric.pattern).mark_count() == 0)
    throw InputError("'pattern' needs brackets around the number, as in 'took ([0-9.]+)'");
}

MetricReading read_metric(const Metric& metric, std::string_view output) {
  boost::cmatch match;
  bool found = false;
  try {
    found = regex_search(output.begin(), output.end(), match, compiled(metric.pattern));
  } catch (const std::runtime_error&) {
    throw InputError(
        fmt::format("the pattern '{}' takes too many steps on this output", metric.pattern));
  }
  if (!found) throw InputError(fmt::format("nothing that it printed matches '{}'", metric.pattern));
  double figure = 0;
  const bool whole =
      std::from_chars(match[1].first, match[1].second, figure).ptr == match[1].second;
  if (!whole || !(figure > 1e-15 && figure < 1e15))
    throw InputError(fmt::format("'{}' is no number above zero", match.str(1).substr(0, 80)));
  MetricReading reading = one_of(metric.unit);
  const auto& [bytes, flops, items] = reading.work;
  reading.ns = bytes + flops + items > 0 ? reading.ns / figure : reading.ns * figure;
  return reading;
}

}  // namespace clbench
