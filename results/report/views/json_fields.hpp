#pragma once

// The pieces of JSON that several commands print alike.

#include "results/policy.hpp"
#include "results/target.hpp"
#include "support/json.hpp"

namespace clbench::report {

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class Range, class Convert>
Json array_of(const Range& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

inline Json device_fields(const std::string& driver, const Device& device) {
  return {{"driver", driver},
          {"device", device.name},
          {"device_type", device.type},
          {"device_index", device.index}};
}

inline Json expectation_fields(const Expectation& entry) {
  return {{"driver", entry.driver},
          {"case", entry.case_id},
          {"signature", or_null(entry.signature)},
          {"slowdown", entry.slowdown},
          {"reason", entry.reason},
          {"link", entry.link}};
}

}  // namespace clbench::report
