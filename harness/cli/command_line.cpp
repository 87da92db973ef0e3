#include "harness/cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include <span>
#include "harness/cli/subcommands.hpp"
#include "support/file.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

std::vector<Option> file_options(CommonArguments& common) {
  return {
      {"--config", "FILE", "The settings (default: bench.toml, if there is one)", &common.config},
      {"--db", "FILE", "The database (default: bench.db)", &common.database}};
}

void add_to_parser(CLI::App& parser, const Option& option) {
  CLI::Option* added = std::visit(
      Overloaded{[&](bool* value) { return parser.add_flag(option.name, *value, option.help); },
                 [&](auto* value) {
                   return parser.add_option(option.name, *value, option.help)
                       ->type_name(option.value_name);
                 }},
      option.value);
  // A repeatable flag takes one value each time, and so leaves positional arguments alone.
  if (option.name.starts_with('-')) added->allow_extra_args(false);
  // A shell leaves the ~ of --db=~/bench.db alone.
  if (option.value_name == "FILE" || option.value_name == "DIR") added->transform(with_home);
  added->required(option.required);
}

/// CLI11 names an unknown word but does not say what was probably meant.
void refuse_leftovers(const CLI::App& parser, const std::vector<std::string>& known) {
  for (const std::string& word : parser.remaining()) {
    if (word == "--") continue;
    throw InputError(fmt::format("unexpected argument '{}'{}", word,
                                 did_you_mean(word.substr(0, word.find('=')), known)));
  }
}

/// Gives the words after `--` to a subcommand that takes a program, untouched by the parser.
/// Returns how many words are left for that.
int take_program(std::span<char*> words, const std::vector<Subcommand>& subcommands) {
  const auto dashes = std::ranges::find(words, std::string_view("--"));
  for (auto word = words.begin() + 1; word < dashes && dashes != words.end(); ++word) {
    const std::string_view before = word[-1];
    const auto named = std::ranges::find(subcommands, *word, &Subcommand::name);
    if (named == subcommands.end() || before == "--db" || before == "--config") continue;
    if (named->program == nullptr) break;
    if (dashes + 1 == words.end() || *dashes[1] == '\0')
      throw InputError("a program must follow --");
    named->program->assign(dashes + 1, words.end());
    return static_cast<int>(dashes - words.begin());
  }
  return static_cast<int>(words.size());
}

ExitStatus invoke(const Subcommand& subcommand, CommonArguments common) {
  const auto& formats = subcommand.formats;
  if (common.format.empty() && !formats.empty()) common.format = formats.front();
  if (!formats.empty() && std::ranges::find(formats, common.format) == formats.end()) {
    throw InputError(fmt::format("--format must be one of {}, not '{}'", fmt::join(formats, ", "),
                                 common.format));
  }
  if (common.database.empty()) throw InputError("--db needs a file's name");
  if (common.config.empty() && std::filesystem::exists("bench.toml")) common.config = "bench.toml";
  const char* no_colour = std::getenv("NO_COLOR");
  const ExitStatus status = subcommand.run(
      {.settings =
           common.config.empty() ? config::Settings{} : config::load_settings(common.config),
       .database = common.database,
       .format = common.format,
       .colour = isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0'),
       .out = std::cout,
       .log = std::cerr});
  if (!std::cout.flush()) throw InputError("cannot write the output");
  return status;
}

}  // namespace

std::vector<Option> all_options(const Subcommand& subcommand, CommonArguments& common) {
  std::vector<Option> options = subcommand.options;
  if (!subcommand.formats.empty()) {
    options.push_back({"--format", fmt::format("{}", fmt::join(subcommand.formats, "|")),
                       "The output's form (default: " + subcommand.formats.front() + ")",
                       &common.format});
  }
  std::ranges::move(file_options(common), std::back_inserter(options));
  return options;
}

ExitStatus run_command_line(int argc, char** argv) {
  const std::vector<Subcommand> subcommands = all_subcommands();
  CommonArguments common;
  CLI::App app(program_summary, "bench");
  app.set_version_flag("--version", "clbench " CLBENCH_VERSION);
  app.allow_extras()->require_subcommand(0, 1);
  app.footer(
      fmt::format("Examples:\n  bench devices\n  bench run\n  bench compare pocl-3.1 "
                  "pocl-7.1\n\nExit status: {}",
                  exit_status_summary));
  for (const Option& option : file_options(common)) add_to_parser(app, option);
  std::vector<std::string> names;
  for (const Subcommand& subcommand : subcommands) {
    CLI::App* parser = app.add_subcommand(names.emplace_back(subcommand.name), subcommand.summary);
    parser->footer(fmt::format("Examples:\n  {}", fmt::join(subcommand.examples, "\n  ")));
    for (const Option& option : all_options(subcommand, common)) add_to_parser(*parser, option);
  }

  try {
    app.parse(take_program({argv, static_cast<std::size_t>(argc)}, subcommands), argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::fine;
  }
  refuse_leftovers(app, names);
  for (const Subcommand& subcommand : subcommands) {
    if (!app.got_subcommand(subcommand.name)) continue;
    std::vector<std::string> flags;
    for (const Option& option : all_options(subcommand, common)) {
      if (option.name.starts_with('-')) flags.push_back(option.name);
    }
    refuse_leftovers(*app.get_subcommand(subcommand.name), flags);
    return invoke(subcommand, common);
  }
  std::cerr << app.help();
  return ExitStatus::unable;
}

}  // namespace clbench::cli
