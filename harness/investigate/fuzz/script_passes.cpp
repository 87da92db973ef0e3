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

/// Two steps may have to agree on a choice, and then neither can give it up alone.
ScriptOffer make_shared_choices_plain(const Script& script) {
  std::map<std::string, int> counts;
  std::vector<std::string> shared;
  for (const sequences::Step& step : script) {
    for (const auto& [name, choice] : step.choices) {
      if (++counts[name] == 2) shared.push_back(name);
    }
  }
  return {shared.size(), [script, shared](std::size_t index, std::size_t) {
            Script plainer = script;
            for (sequences::Step& step : plainer) step.choices.erase(shared[index]);
            return plainer;
          }};
}

ScriptOffer make_commands_plain(const Script& script) {
  std::vector<std::pair<std::size_t, std::size_t>> changes;
  for (std::size_t at = 0; at < script.size(); ++at) {
    for (const std::size_t action : sequences::plainer_actions(script[at].action))
      changes.emplace_back(at, action);
  }
  return {changes.size(), [script, changes](std::size_t index, std::size_t) {
            Script plainer = script;
            plainer[changes[index].first].action = changes[index].second;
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
      .fine = {{"commands", make_commands_plain}, {"shared choices", make_shared_choices_plain}}};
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
