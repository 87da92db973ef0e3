#include "harness/investigate/fuzz/script_passes.hpp"

#include <fmt/format.h>

namespace clbench::fuzz {
namespace {

using sequences::Script;
using ScriptOffer = shrink::Offer<Script>;

/// The first and the last step stay. Later steps use earlier ones, so they are tried first.
ScriptOffer remove_steps(const Script& script) {
  return {script.size() - 2, [script](std::size_t first, std::size_t count) {
            Script fewer = script;
            const auto end = fewer.end() - 1 - static_cast<std::ptrdiff_t>(first);
            fewer.erase(end - static_cast<std::ptrdiff_t>(count), end);
            return fewer;
          }};
}

ScriptOffer make_choices_plain(const Script& script) {
  std::vector<std::pair<std::size_t, std::string>> choices;
  for (std::size_t at = 0; at < script.size(); ++at) {
    for (const auto& [name, choice] : script[at].choices) choices.emplace_back(at, name);
  }
  return {choices.size(), [script, choices](std::size_t first, std::size_t count) {
            Script plainer = script;
            for (const auto& [at, name] : std::span(choices).subspan(first, count))
              plainer[at].choices.erase(name);
            return plainer;
          }};
}

ScriptOffer make_commands_plain(const Script& script) {
  return {script.size(), [script](std::size_t at, std::size_t) -> std::optional<Script> {
            const std::optional<sequences::Step> step = with_plain_command(script[at]);
            if (!step) return std::nullopt;
            Script plainer = script;
            plainer[at] = *step;
            return plainer;
          }};
}

ScriptOffer take_earlier_alternatives(const Script& script) {
  std::vector<std::tuple<std::size_t, std::string, trace::Word>> changes;
  for (std::size_t at = 0; at < script.size(); ++at) {
    for (const auto& [name, choice] : script[at].choices) {
      for (trace::Word value = 1; choice.is_alternative && value < choice.value; ++value)
        changes.emplace_back(at, name, value);
    }
  }
  return {changes.size(), [script, changes](std::size_t index, std::size_t) {
            const auto& [at, name, value] = changes[index];
            Script plainer = script;
            plainer[at].choices.at(name).value = value;
            return plainer;
          }};
}

}  // namespace

shrink::Passes<Script> script_passes(bool tries_alternatives) {
  shrink::Passes<Script> passes{
      .coarse = {{"steps", remove_steps, true}, {"choices", make_choices_plain, true}},
      .fine = {{"commands", make_commands_plain}}};
  if (tries_alternatives) passes.fine.push_back({"alternatives", take_earlier_alternatives});
  return passes;
}

std::string script_identity(const Script& script) {
  std::string text;
  for (const sequences::Step& step : script) {
    text += fmt::format("\n{} {}", step.id, step.action);
    for (const auto& [name, choice] : step.choices)
      text += fmt::format(",{}={}", name, choice.value);
  }
  return text;
}

}  // namespace clbench::fuzz
