#include "harness/config/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace clbench::config {
namespace {

InputError type_error(const toml::node& node, const std::string& key, const char* kind) {
  return InputError(fmt::format("{}: '{}' must be {}", place_of(node.source()), key, kind));
}

std::string text_in(const toml::node& node, const std::string& key, const char* kind) {
  if (!node.is_string()) throw type_error(node, key, kind);
  const std::string& text = node.as_string()->get();
  // The OS would cut a path, an argument or a variable short at a zero byte.
  if (text.find('\0') != std::string::npos) throw type_error(node, key, "free of zero bytes");
  return text;
}

double number_in(const toml::node& node, const std::string& key, const char* kind) {
  if (node.is_integer()) return static_cast<double>(node.as_integer()->get());
  if (!node.is_floating_point()) throw type_error(node, key, kind);
  return node.as_floating_point()->get();
}

Parameters::Value parameter_in(const toml::node& node, const std::string& key) {
  if (node.is_boolean()) return node.as_boolean()->get();
  if (node.is_integer()) return node.as_integer()->get();
  if (node.is_floating_point()) return node.as_floating_point()->get();
  if (!node.is_array()) return text_in(node, key, "a number, a string, a boolean or a list");
  std::vector<double> numbers;
  for (const auto& item : *node.as_array()) {
    numbers.push_back(number_in(item, key, "a list of numbers"));
  }
  return numbers;
}

}  // namespace

std::string place_of(const toml::source_region& source) {
  return fmt::format("{}:{}:{}", source.path ? *source.path : "", source.begin.line,
                     source.begin.column);
}

void SettingsTable::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : *table_) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    const std::string suggestion = did_you_mean(key.str(), keys);
    throw InputError(fmt::format(
        "{}: unknown key '{}' in {}{}", place_of(key.source()), key.str(), title_,
        suggestion.empty() ? fmt::format("; it takes {}", fmt::join(keys, ", ")) : suggestion));
  }
}

std::string SettingsTable::text(const std::string& key, const std::string& fallback) const {
  return has(key) ? text_in(table_->at(key), key, "a string, in quotes") : fallback;
}

std::string SettingsTable::required_text(const std::string& key) const {
  std::string value = text(key);
  if (value.empty()) throw error(key, fmt::format("{} needs a '{}'", title_, key));
  return value;
}

std::vector<std::string> SettingsTable::texts(const std::string& key) const {
  if (!has(key)) return {};
  constexpr const char* kind = R"(a list of strings, as in ["a", "b"])";
  const toml::node& node = table_->at(key);
  if (!node.is_array()) throw type_error(node, key, kind);
  std::vector<std::string> values;
  for (const auto& item : *node.as_array()) values.push_back(text_in(item, key, kind));
  return values;
}

std::optional<double> SettingsTable::number(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  return number_in(table_->at(key), key, "a number, without quotes");
}

std::optional<bool> SettingsTable::flag(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  if (!table_->at(key).is_boolean()) throw type_error(table_->at(key), key, "true or false");
  return table_->at(key).as_boolean()->get();
}

Properties SettingsTable::environment(const std::string& key) const {
  Properties variables;
  const auto nested = table(key);
  if (!nested) return variables;
  for (const auto& entry : *nested->table_) {
    const std::string name(entry.first.str());
    if (name.empty() || name.find_first_of(std::string_view("=\0", 2)) != std::string::npos) {
      throw nested->error(name, fmt::format("'{}' cannot name a variable", name));
    }
    variables[name] = nested->text(name);
  }
  return variables;
}

std::optional<SettingsTable> SettingsTable::table(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  const toml::node& node = table_->at(key);
  if (!node.is_table()) throw type_error(node, key, "a table, as in { key = value }");
  return SettingsTable(*node.as_table(), fmt::format("[{}]", key));
}

std::vector<SettingsTable> SettingsTable::entries(const std::string& key) const {
  if (!has(key)) return {};
  const std::string title = fmt::format("[[{}]]", key);
  const InputError mistake = error(key, fmt::format("write each '{}' under {}", key, title));
  if (!table_->at(key).is_array()) throw InputError(mistake);
  std::vector<SettingsTable> tables;
  for (const auto& item : *table_->at(key).as_array()) {
    if (!item.is_table()) throw InputError(mistake);
    tables.emplace_back(*item.as_table(), title);
  }
  return tables;
}

std::vector<SettingsTable::Leaf> SettingsTable::leaves(
    const std::vector<std::string>& skipped) const {
  std::vector<Leaf> found;
  for (const auto& [name, node] : *table_) {
    const std::string key(name.str());
    if (std::ranges::find(skipped, key) != skipped.end()) continue;
    if (!node.is_table()) {
      found.push_back({key, parameter_in(node, key), place(key)});
      continue;
    }
    for (Leaf& leaf : table(key)->leaves({})) {
      leaf.key = fmt::format("{}.{}", key, leaf.key);
      found.push_back(std::move(leaf));
    }
  }
  return found;
}

std::string SettingsTable::place(const std::string& key) const {
  return place_of(has(key) ? table_->at(key).source() : table_->source());
}

InputError SettingsTable::error(const std::string& key, const std::string& cause) const {
  return InputError(fmt::format("{}: {}", place(key), cause));
}

std::vector<std::string> SettingsTable::keys() const {
  std::vector<std::string> all;
  for (const auto& entry : *table_) all.emplace_back(entry.first.str());
  return all;
}

}  // namespace clbench::config
