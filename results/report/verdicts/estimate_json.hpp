#pragma once

#include <optional>

#include "results/stats/verdict.hpp"
#include "support/json.hpp"

namespace clbench::report {

/// Adds `ratio`, `low` and `high`. Bounds that the data do not give are null.
inline void add_estimate(Json& json, const std::optional<stats::Estimate>& estimate) {
  const bool bounded = estimate && estimate->bounded();
  json["ratio"] = estimate ? Json(estimate->ratio) : Json();
  json["low"] = bounded ? Json(estimate->low) : Json();
  json["high"] = bounded ? Json(estimate->high) : Json();
}

}  // namespace clbench::report
