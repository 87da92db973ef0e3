#pragma once

#include <string>
#include <string_view>

#include "results/run.hpp"

namespace clbench::report {

/// Three significant digits, never in exponent form: "0.0123", "12.3", "12300".
std::string format_number(double value);

/// "850 ns", "1.23 ms", "12.0 s", "3 min 20 s", "2 h 05 min".
std::string format_duration(double ns);

/// Billions of `amount` a second, for GB/s and GFLOP/s. Empty if either is not positive.
std::string format_rate(double amount, double ns);

/// "2026-03-01", in UTC.
std::string format_date(Moment moment);
/// "2026-03-01 02:30", in UTC.
std::string format_moment(Moment moment);
/// "2026-03-01T02:30:00Z", for JSON and XML.
std::string iso_moment(Moment moment);

/// "1 case", "2 cases". Give `plural` where it is not the noun and an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = "");

/// "build error" for "build_error".
std::string with_spaces(std::string_view name);

/// "run 12", or "run 12 (nightly)".
std::string run_title(const Run& run);

/// The first line of `text` as valid UTF-8, cut to `limit` characters with "..." if it has more.
std::string abridged(std::string_view text, std::size_t limit);

}  // namespace clbench::report
