#include "plans/build_options.hpp"

#include "support/text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>

namespace clbench {
namespace {

/// Removes the first word from `text`, and returns it without its quotes.
std::string take_option_word(std::string_view& text) {
  std::string word;
  for (bool quoted = false; !text.empty(); text.remove_prefix(1)) {
    if (!quoted && std::isspace(static_cast<unsigned char>(text.front())) != 0) break;
    if (text.front() == '"') {
      quoted = !quoted;
      continue;
    }
    if (text.starts_with("\\\"")) text.remove_prefix(1);
    word += text.front();
  }
  return word;
}

}  // namespace

std::vector<BuildOption> split_options(std::string_view options) {
  std::vector<BuildOption> found;
  while (!(options = trimmed(options)).empty()) {
    const std::string_view start = options;
    BuildOption& option = found.emplace_back();
    if (options.starts_with("-D") || options.starts_with("-I")) {
      option.name = options.substr(0, 2);
      options = trimmed(options.substr(2));
      option.value = take_option_word(options);
    } else {
      const std::string word = take_option_word(options);
      option.name = word.substr(0, word.find('='));
      option.value = word.substr(std::min(word.size(), option.name.size() + 1));
    }
    option.text = start.substr(0, start.size() - options.size());
  }
  return found;
}

std::string joined_options(std::span<const BuildOption> options) {
  std::string text;
  for (const BuildOption& option : options)
    text.append(text.empty() ? "" : " ").append(option.text);
  return text;
}

bool has_option(std::string_view options, std::string_view name) {
  return std::ranges::count(split_options(options), name, &BuildOption::name) != 0;
}

int requested_c_version(std::string_view options) {
  int requested = 0;
  for (const BuildOption& option : split_options(options)) {
    for (const int version : {11, 12, 20, 30}) {
      if (option.name == "-cl-std" &&
          option.value == fmt::format("CL{}.{}", version / 10, version % 10))
        requested = version;
    }
  }
  return requested;
}

std::vector<Program*> sources_of(Program& program) {
  std::vector<Program*> sources;
  for (Program& unit : program.units) sources.push_back(&unit);
  return sources.empty() ? std::vector{&program} : sources;
}

bool has_binary(const Program& program) {
  return program.binary || std::ranges::any_of(program.units, has_binary);
}

void add_options(Program& program, std::string_view options) {
  if (options.empty()) return;
  for (Program* source : sources_of(program)) source->options.append(" ").append(options);
}

}  // namespace clbench
