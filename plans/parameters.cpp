#include "plans/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace clbench {

ParameterError::ParameterError(std::string key, const std::string& cause)
    : InputError(fmt::format("'{}' {}", key, cause)), key_(std::move(key)) {}

template <class T>
const T& Parameters::get(const std::string& key, const char* kind) const {
  if (!has(key)) throw ParameterError(key, "is missing");
  const T* value = std::get_if<T>(&values_.at(key));
  if (value == nullptr) throw ParameterError(key, fmt::format("must be {}", kind));
  return *value;
}

bool Parameters::flag(const std::string& key) const { return get<bool>(key, "true or false"); }

std::size_t Parameters::count(const std::string& key, std::size_t least, std::size_t most) const {
  const double value = number(key);
  if (value != std::floor(value) || value < static_cast<double>(least) ||
      value > static_cast<double>(most)) {
    throw ParameterError(
        key, fmt::format("must be a whole number from {} to {}, not {}", least, most, value));
  }
  return static_cast<std::size_t>(value);
}

double Parameters::number(const std::string& key) const {
  if (has(key) && std::holds_alternative<std::int64_t>(values_.at(key))) {
    return static_cast<double>(std::get<std::int64_t>(values_.at(key)));
  }
  const double value = get<double>(key, "a number");
  if (!std::isfinite(value)) throw ParameterError(key, "must be finite");
  return value;
}

std::vector<double> Parameters::numbers(const std::string& key) const {
  if (!has(key) || !std::holds_alternative<std::vector<double>>(values_.at(key))) {
    return {number(key)};
  }
  const auto& list = std::get<std::vector<double>>(values_.at(key));
  if (!std::ranges::all_of(list, [](double value) { return std::isfinite(value); })) {
    throw ParameterError(key, "must be finite");
  }
  return list;
}

const std::string& Parameters::text(const std::string& key) const {
  return get<std::string>(key, "a string");
}

const std::string& Parameters::choice(const std::string& key,
                                      const std::vector<std::string>& choices) const {
  const std::string& value = text(key);
  if (std::ranges::find(choices, value) == choices.end()) {
    throw ParameterError(key, fmt::format("must be one of {}, not '{}'{}", fmt::join(choices, ", "),
                                          value, did_you_mean(value, choices)));
  }
  return value;
}

Parameters Parameters::with_defaults(const Parameters& defaults) const {
  Map merged = values_;
  merged.insert(defaults.values_.begin(), defaults.values_.end());
  return Parameters(std::move(merged));
}

}  // namespace clbench
