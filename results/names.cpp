#include "results/names.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace clbench {
namespace {

// Each list is in the order of its enumerators.
constexpr auto spellings(Status /*tag*/) {
  return std::to_array<std::string_view>({"pass", "wrong", "build_error", "api_error", "crash",
                                          "timeout", "skip", "not_run", "error", "differs",
                                          "unchecked"});
}
constexpr auto spellings(Phase /*tag*/) {
  return std::to_array<std::string_view>({"", "prepare", "start", "build", "transfer", "launch",
                                          "check", "timing", "release", "exit", "command"});
}
constexpr auto spellings(WrongKind /*tag*/) {
  return std::to_array<std::string_view>({"value", "unwritten", "guard_before", "guard_after"});
}
constexpr auto spellings(Clock /*tag*/) {
  return std::to_array<std::string_view>({"event", "host", "wall", "program"});
}
constexpr auto spellings(Pairing /*tag*/) {
  return std::to_array<std::string_view>({"alone", "turns", "alternating"});
}

constexpr std::string_view setting_cure = "passes with ";
constexpr std::string_view construct_cure = "passes without ";

template <class Enum>
std::string_view spelling_of(Enum value) {
  return spellings(value).at(static_cast<std::size_t>(value));
}

}  // namespace

std::string_view name_of(Status status) { return spelling_of(status); }
std::string_view name_of(Phase phase) { return spelling_of(phase); }
std::string_view name_of(WrongKind kind) { return spelling_of(kind); }
std::string_view name_of(Clock clock) { return spelling_of(clock); }
std::string_view name_of(Pairing pairing) { return spelling_of(pairing); }

std::string cure_name(const Cure& cure) {
  if (!cure.setting.empty()) return std::string(setting_cure) + cure.setting;
  return cure.construct.empty() ? "has no known cure"
                                : std::string(construct_cure) + cure.construct;
}

std::optional<Cure> cure_named(std::string_view name) {
  if (name.starts_with(setting_cure))
    return Cure{.setting = std::string(name.substr(setting_cure.size()))};
  if (name.starts_with(construct_cure))
    return Cure{.construct = std::string(name.substr(construct_cure.size()))};
  return name.empty() ? std::nullopt : std::optional(Cure{});
}

template <class Enum>
Enum named(std::string_view name) {
  constexpr auto all = spellings(Enum{});
  const auto found = std::ranges::find(all, name);
  if (found == all.end()) throw std::invalid_argument("unknown name '" + std::string(name) + "'");
  return static_cast<Enum>(found - all.begin());
}
template Status named(std::string_view);
template Phase named(std::string_view);
template WrongKind named(std::string_view);
template Clock named(std::string_view);
template Pairing named(std::string_view);

bool is_failure(Status status) {
  return status != Status::pass && status != Status::skip && status != Status::unchecked;
}

std::string_view family_of(std::string_view case_id) {
  return case_id.substr(0, case_id.find('/'));
}

}  // namespace clbench
