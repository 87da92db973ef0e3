#include "tests/manual/transcript.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <regex>
#include <sstream>

#include "support/text.hpp"

namespace clbench::testing {
namespace {

/// Joins the words with single spaces, and puts # in place of what a measurement decides:
/// a time, a size, a decimal number, or a verdict on speed with its note.
std::string stable_words(std::string_view text) {
  static const std::regex measured(
      R"(([ (])(?:[0-9][0-9.,]* (?:ns|µs|ms|s|MB)\b|[0-9]+\.[0-9]+(?![0-9.+])|)"
      R"((?:note )?(?:slower|undecided)\b))");
  return std::string(trimmed(
      std::regex_replace(fmt::format(" {}", fmt::join(split(text, " \n"), " ")), measured, "$1#")));
}

}  // namespace

std::vector<ShownCommand> commands_on(const std::string& page) {
  constexpr std::string_view append_mark = "<!-- append to ";
  std::vector<ShownCommand> commands;
  std::istringstream lines(page);
  bool is_slow = false;
  std::string file;
  for (std::string line; std::getline(lines, line);) {
    if (line == "<!-- slow -->") is_slow = true;
    if (line.starts_with(append_mark)) file = split(line.substr(append_mark.size()), " ").at(0);
    if (!line.starts_with("```")) continue;
    const bool is_console = line == "```console";
    std::string appended;
    while (std::getline(lines, line) && line != "```") {
      if (!is_console) {
        appended += line + '\n';
      } else if (line.starts_with("$ ")) {
        commands.push_back({line.substr(2), "", is_slow});
      } else {
        commands.at(commands.size() - 1).output += line + '\n';
      }
    }
    if (!file.empty())
      commands.push_back(
          {fmt::format("printf %s {} >>{}", shell_quoted(appended), file), "", is_slow});
    is_slow = false;
    file.clear();
  }
  return commands;
}

bool is_as_shown(std::string_view shown, std::string_view output) {
  std::string pattern = glob_escaped(stable_words(shown));
  for (const char* gap : {" ... ", "... ", " ...", "..."}) boost::replace_all(pattern, gap, "*");
  return glob_matches(pattern, stable_words(output));
}

}  // namespace clbench::testing
