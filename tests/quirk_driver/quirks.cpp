#include "tests/quirk_driver/quirks.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <set>

#ifndef DEFAULT_QUIRKS
#define DEFAULT_QUIRKS ""
#endif

namespace quirk {
namespace {

std::atomic<bool> source_matched;

// Never destroyed, like all state here: programs call OpenCL from their exit handlers.
auto& known_names() {
  static auto& names = *new std::set<std::string, std::less<>>{"only", "every", "unless"};
  return names;
}

std::vector<Quirk> parsed(const std::string& text) {
  std::vector<Quirk> quirks(text.empty() ? 0 : 1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    Quirk& last = quirks.back();
    std::string& field = last.arguments.empty() ? last.name : last.arguments.back();
    if (text[at] == ',') {
      quirks.emplace_back();
    } else if (text[at] == ':') {
      last.arguments.emplace_back();
    } else if (text[at] == '%') {
      field += static_cast<char>(std::stoi(text.substr(at + 1, 2), nullptr, 16));
      at += 2;
    } else {
      field += text[at];
    }
  }
  return quirks;
}

/// A profile stands for several quirks, after those that are named beside it.
std::vector<Quirk> with_profiles(std::vector<Quirk> quirks) {
  if (std::erase_if(quirks, [](const Quirk& one) { return one.name == "apple-silicon"; }) == 0)
    return quirks;
  for (Quirk& quirk :
       parsed("platform-name:Apple,device-name:Apple M1,gpu,platform-version:OpenCL 1.2,"
              "device-version:OpenCL 1.2,c-version:OpenCL C 1.2,version:1.2 1.0,no-fp64,"
              "in-order-only,refuse-out-of-order:-35,small-groups,ticks"))
    quirks.push_back(std::move(quirk));
  return quirks;
}

std::vector<Quirk> unless_cured(std::vector<Quirk> quirks) {
  const auto unless = std::ranges::find(quirks, "unless", &Quirk::name);
  if (unless != quirks.end() && std::getenv(unless->text(0).c_str()) != nullptr) quirks.clear();
  return quirks;
}

const Quirk* entry_called(std::string_view name) {
  for (const Quirk& quirk : requested()) {
    if (quirk.name == name) return &quirk;
  }
  return nullptr;
}

/// Each process appends one byte to the file, whose length is then its number.
bool is_chosen_process(const Quirk& every) {
  const int file = open(every.text(1).c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  if (write(file, ".", 1) != 1) std::perror("quirk driver: every");
  const auto earlier = lseek(file, 0, SEEK_CUR) - 1;
  close(file);
  return earlier % static_cast<int>(every.number(0, 2)) == static_cast<int>(every.number(2, 1)) - 1;
}

}  // namespace

std::string Quirk::text(std::size_t index, const std::string& fallback) const {
  return index < arguments.size() ? arguments[index] : fallback;
}

double Quirk::number(std::size_t index, double fallback) const {
  return index < arguments.size() ? std::stod(arguments[index]) : fallback;
}

const std::vector<Quirk>& requested() {
  static const char* const variable = std::getenv("QUIRKS");
  static const auto& quirks = *new auto(
      unless_cured(with_profiles(parsed(variable != nullptr ? variable : DEFAULT_QUIRKS))));
  return quirks;
}

const Quirk* find(std::string_view name) {
  known_names().emplace(name);
  return entry_called(name);
}

void refuse_unknown_quirks() {
  for (const Quirk& quirk : requested()) {
    if (known_names().contains(quirk.name)) continue;
    std::fprintf(stderr, "quirk driver: no quirk is called '%s'\n", quirk.name.c_str());
    _exit(64);
  }
}

void note_source(std::string_view source) {
  const Quirk* only = entry_called("only");
  if (only != nullptr && source.find(only->text(0)) != std::string::npos) source_matched = true;
}

bool armed() {
  if (entry_called("only") != nullptr && !source_matched) return false;
  static const Quirk* const every = entry_called("every");
  static const bool chosen = every == nullptr || is_chosen_process(*every);
  return chosen;
}

}  // namespace quirk
