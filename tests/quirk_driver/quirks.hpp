#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace quirk {

/// One `name:argument:...` entry of QUIRKS. README.md lists them.
struct Quirk {
  std::string name;
  std::vector<std::string> arguments;

  std::string text(std::size_t index, const std::string& fallback = {}) const;
  double number(std::size_t index, double fallback) const;
};

/// Every entry, in order.
const std::vector<Quirk>& requested();

/// The first entry called `name`, or null. Asking is what makes a name known.
const Quirk* find(std::string_view name);

/// Ends the process if QUIRKS has a name that nothing asked for: a typo must not pass a test.
void refuse_unknown_quirks();

/// Tells `only` of a program's source.
void note_source(std::string_view source);

/// Whether `only` and `every` let this process misbehave now.
bool armed();

}  // namespace quirk
