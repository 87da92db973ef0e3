#pragma once

// Slow to compile: include it from source files, not from widely used headers.

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

/// Defines to_json and from_json for a struct. A field that the JSON lacks keeps its default.
#define CLBENCH_JSON NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template <class Json>
  static void to_json(Json& out, const std::optional<T>& value) {
    out = value ? Json(*value) : Json();
  }
  template <class Json>
  static void from_json(const Json& in, std::optional<T>& value) {
    value = in.is_null() ? std::optional<T>() : in.template get<T>();
  }
};

namespace clbench {

using Json = nlohmann::json;

/// `value` as valid JSON, whatever bytes its strings hold. It is all ASCII, so safe on a terminal.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

/// As a command prints it.
inline std::string printed_json(const Json& value) { return json_text(value, 2) + '\n'; }

}  // namespace clbench
