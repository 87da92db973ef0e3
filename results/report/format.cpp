#include "results/report/format.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace clbench::report {
namespace {

std::tm calendar_of(Moment moment) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(moment).time_since_epoch();
  return fmt::gmtime(static_cast<std::time_t>(seconds.count()));
}

}  // namespace

std::string format_number(double value) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{}", value);
  // 9.996 rounds to 10.0, so it takes the decimals of 10.
  const int exponent = static_cast<int>(std::floor(std::log10(std::abs(value) / 0.9995)));
  return fmt::format("{:.{}f}", value, std::clamp(2 - exponent, 0, 9));
}

std::string format_duration(double ns) {
  if (ns < 999.5) return format_number(ns) + " ns";
  if (ns < 999.5e3) return format_number(ns / 1e3) + " µs";
  if (ns < 999.5e6) return format_number(ns / 1e6) + " ms";
  if (ns < 99.95e9 || !std::isfinite(ns)) return format_number(ns / 1e9) + " s";
  const long long seconds = std::llround(ns / 1e9);
  if (seconds < 3600) return fmt::format("{} min {:02} s", seconds / 60, seconds % 60);
  return fmt::format("{} h {:02} min", seconds / 3600, seconds / 60 % 60);
}

std::string format_rate(double amount, double ns) {
  return amount > 0 && ns > 0 ? format_number(amount / ns) : "";
}

std::string format_date(Moment moment) { return fmt::format("{:%Y-%m-%d}", calendar_of(moment)); }

std::string format_moment(Moment moment) {
  return fmt::format("{:%Y-%m-%d %H:%M}", calendar_of(moment));
}

std::string iso_moment(Moment moment) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", calendar_of(moment));
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string with_spaces(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string run_title(const Run& run) {
  return run.label.empty() ? fmt::format("run {}", run.id)
                           : fmt::format("run {} ({})", run.id, run.label);
}

std::string abridged(std::string_view text, std::size_t limit) {
  text = trimmed(text);
  std::string line = valid_utf8(text.substr(0, text.find('\n')));
  std::size_t characters = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool starts_character = (static_cast<unsigned char>(line[i]) & 0xc0) != 0x80;
    if (starts_character && ++characters > limit) return line.substr(0, i) + "...";
  }
  return line;
}

}  // namespace clbench::report
