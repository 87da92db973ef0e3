#include "harness/cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <span>

#include "harness/cli/help.hpp"
#include "harness/cli/subcommands.hpp"
#include "support/file.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"

namespace clbench::cli {
namespace {

/// Refuses a value that is no Number, in plainer words than CLI11's.
template <class Number>
CLI::Validator number_check(const std::string& complaint) {
  const auto check = [complaint](std::string& text) {
    return text.empty() || CLI::TypeValidator<Number>()(text).empty()
               ? std::string()
               : fmt::format("'{}' {}", text, complaint);
  };
  return {check, ""};
}

void add_to_parser(CLI::App& parser, const Option& option) {
  CLI::Option* added =
      std::visit(Overloaded{[&](bool* value) { return parser.add_flag(option.name, *value); },
                            [&](auto* value) { return parser.add_option(option.name, *value); }},
                 option.value);
  if (std::holds_alternative<std::optional<int>*>(option.value))
    added->check(number_check<int>("is not a whole number, or is too large"));
  if (std::holds_alternative<std::optional<double>*>(option.value))
    added->check(number_check<double>("is not a number"));
  // A repeatable flag takes one value each time, and so leaves positional arguments alone.
  if (option.name.starts_with('-')) added->allow_extra_args(false);
  // A shell leaves the ~ of --db=~/bench.db alone.
  if (option.value_name == "FILE" || option.value_name == "DIR") added->transform(with_home);
  added->required(option.required);
}

/// CLI11 names an unknown word but does not say what was probably meant.
void refuse_leftovers(const CLI::App& parser, std::string_view complaint,
                      const std::vector<std::string>& known) {
  for (const std::string& word : parser.remaining()) {
    if (word == "--") continue;
    throw InputError(fmt::format("{} '{}'{}", complaint, word,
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
  if (common.database.empty()) throw InputError("--db needs the name of a file");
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
  if (!std::cout.flush()) throw InputError("the output could not be written; the disk may be full");
  return status;
}

}  // namespace

std::vector<Option> file_options(CommonArguments& common) {
  return {{"--config", "FILE",
           "Reads the settings from this file. The default is bench.toml, if there is one.",
           &common.config},
          {"--db", "FILE", "Keeps the results in this database. The default is bench.db.",
           &common.database}};
}

std::vector<Option> all_options(const Subcommand& subcommand, CommonArguments& common) {
  std::vector<Option> options = subcommand.options;
  if (!subcommand.formats.empty()) {
    options.push_back(
        {"--format", fmt::format("{}", fmt::join(subcommand.formats, "|")),
         "Chooses the form of the output. The default is `" + subcommand.formats.front() + "`.",
         &common.format});
  }
  std::ranges::move(file_options(common), std::back_inserter(options));
  return options;
}

ExitStatus run_command_line(int argc, char** argv) {
  const std::vector<Subcommand> subcommands = all_subcommands();
  CommonArguments common;
  CLI::App app("", "bench");
  app.set_version_flag("--version", "clbench " CLBENCH_VERSION);
  app.allow_extras()->require_subcommand(0, 1);
  app.formatter_fn([&](auto&&...) { return overview_help(subcommands); });
  for (const Option& option : file_options(common)) add_to_parser(app, option);
  std::vector<std::string> names;
  for (const Subcommand& subcommand : subcommands) {
    CLI::App* parser = app.add_subcommand(names.emplace_back(subcommand.name));
    const std::vector<Option> options = all_options(subcommand, common);
    parser->formatter_fn(
        [&subcommand, options](auto&&...) { return subcommand_help(subcommand, options); });
    for (const Option& option : options) add_to_parser(*parser, option);
  }

  try {
    app.parse(take_program({argv, static_cast<std::size_t>(argc)}, subcommands), argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::fine;
  } catch (const CLI::ArgumentMismatch& mismatch) {
    const std::string_view words = mismatch.what();
    throw InputError(fmt::format("{} needs exactly one value", words.substr(0, words.find(':'))));
  } catch (const CLI::RequiredError& missing) {
    const std::string& name = app.get_subcommands().front()->get_name();
    throw InputError(
        fmt::format("{}, as in `{}`", missing.what(),
                    std::ranges::find(subcommands, name, &Subcommand::name)->examples.front()));
  }
  refuse_leftovers(app, "there is no command or flag called", names);
  for (const Subcommand& subcommand : subcommands) {
    if (!app.got_subcommand(subcommand.name)) continue;
    std::vector<std::string> flags;
    for (const Option& option : all_options(subcommand, common)) {
      if (option.name.starts_with('-')) flags.push_back(option.name);
    }
    refuse_leftovers(*app.get_subcommand(subcommand.name),
                     "`bench " + subcommand.name + "` does not take", flags);
    return invoke(subcommand, common);
  }
  std::cerr << app.help();
  return ExitStatus::unable;
}

}  // namespace clbench::cli
