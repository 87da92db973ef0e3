#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "plans/parameters.hpp"
#include "results/target.hpp"
#include "support/error.hpp"

namespace clbench::config {

/// Returns a place in the form "bench.toml:12:9".
std::string place_of(const toml::source_region& source);

/// A TOML table whose getters throw InputError, with the place, for a value of the wrong type.
/// An absent key gives an empty value.
class SettingsTable {
 public:
  SettingsTable(const toml::table& table, std::string title)
      : table_(&table), title_(std::move(title)) {}

  /// Throws InputError, with a suggestion, if the table has a key that is not among `keys`.
  void allow_only(const std::vector<std::string>& keys) const;

  std::vector<std::string> keys() const;
  bool has(const std::string& key) const { return table_->contains(key); }
  std::string text(const std::string& key, const std::string& fallback = {}) const;
  std::string required_text(const std::string& key) const;
  std::vector<std::string> texts(const std::string& key) const;
  std::optional<double> number(const std::string& key) const;
  std::optional<bool> flag(const std::string& key) const;
  Properties environment(const std::string& key) const;
  std::optional<SettingsTable> table(const std::string& key) const;
  std::vector<SettingsTable> entries(const std::string& key) const;

  struct Leaf {
    std::string key;  ///< with the keys of the tables around it, as in "a.b"
    Parameters::Value value;
    std::string place;
  };
  /// Returns every value, also those of nested tables, except under the keys in `skipped`.
  std::vector<Leaf> leaves(const std::vector<std::string>& skipped) const;

  /// Returns the place of the key's value, or that of the table if it lacks the key.
  std::string place(const std::string& key) const;
  InputError error(const std::string& key, const std::string& cause) const;

 private:
  const toml::table* table_;
  std::string title_;
};

}  // namespace clbench::config
