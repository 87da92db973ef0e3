#include "harness/cli/help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstddef>
#include <string_view>
#include <utility>

#include "support/text.hpp"

namespace clbench::cli {
namespace {

/// Returns `label` followed by `text`, whose lines start at column `indent` and fit a terminal.
std::string hanging_paragraph(std::string label, std::size_t indent, std::string_view text) {
  constexpr std::size_t terminal_width = 80;
  std::string done;
  std::string line = std::move(label);
  if (!line.empty() && line.size() + 2 > indent) done = std::exchange(line, "") + '\n';
  line.resize(indent, ' ');
  for (const std::string_view word : split(text, " ")) {
    if (line.size() > indent && line.size() + 1 + word.size() > terminal_width)
      done += std::exchange(line, std::string(indent, ' ')) + '\n';
    if (line.size() > indent) line += ' ';
    line += word;
  }
  return done + line + '\n';
}

std::string help_paragraph(std::string_view text) { return hanging_paragraph("", 0, text) + '\n'; }

}  // namespace

std::string label_of(const Option& option) {
  return option.name.starts_with('-') && !option.value_name.empty()
             ? option.name + ' ' + option.value_name
             : option.name;
}

std::string synopsis_of(const Subcommand& subcommand) {
  std::string flags;
  std::string arguments;
  for (const Option& option : subcommand.options) {
    if (option.name.starts_with('-')) {
      if (option.required) flags += ' ' + label_of(option);
      continue;
    }
    const bool repeats = std::holds_alternative<std::vector<std::string>*>(option.value);
    const std::string name = option.name + (repeats ? "..." : "");
    arguments += option.required ? ' ' + name : " [" + name + ']';
  }
  if (subcommand.program != nullptr) arguments += " [-- PROGRAM ARG...]";
  return fmt::format("bench {} [OPTIONS]{}{}", subcommand.name, flags, arguments);
}

std::string overview_help(const std::vector<Subcommand>& subcommands) {
  std::string text = "Usage: bench COMMAND [OPTIONS]\n\n" + help_paragraph(program_summary) +
                     "If a program fails, start with `bench diagnose -- PROGRAM ARG...`.\n"
                     "To test the installed drivers, start with `bench run`.\n\nCommands:\n";
  for (const Subcommand& subcommand : subcommands)
    text += hanging_paragraph("  " + subcommand.name, 14, subcommand.summary);
  return text +
         "\n`bench COMMAND --help` explains a command. `bench --version` prints the version.\n" +
         hanging_paragraph("", 0, exit_status_summary);
}

std::string subcommand_help(const Subcommand& subcommand, const std::vector<Option>& options) {
  std::string text =
      "Usage: " + synopsis_of(subcommand) + "\n\n" + help_paragraph(subcommand.summary);
  if (!subcommand.description.empty()) text += help_paragraph(subcommand.description);
  text += "Arguments and options:\n";
  for (const Option& option : options)
    text += hanging_paragraph("  " + label_of(option), 22, option.help);
  text += fmt::format("\nExamples:\n  {}\n", fmt::join(subcommand.examples, "\n  "));
  if (!subcommand.page.empty()) text += "\nThe manual has more in docs/" + subcommand.page + ".\n";
  return text;
}

}  // namespace clbench::cli
