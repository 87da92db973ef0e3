#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/cli/command_line.hpp"
#include "harness/cli/help.hpp"
#include "harness/cli/subcommands.hpp"

namespace clbench::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '-' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string account_of(const Subcommand& subcommand) {
  return subcommand.summary + (subcommand.description.empty() ? "" : " " + subcommand.description);
}

void print_man_page(std::ostream& out) {
  out << ".TH BENCH 1 \"\" \"clbench " CLBENCH_VERSION "\"\n.SH NAME\nbench \\- " << program_summary
      << "\n.SH SYNOPSIS\n.B bench\n.I command\n.RI [ options ]\n.SH COMMANDS\n";
  CommonArguments unused;
  for (const Subcommand& subcommand : all_subcommands()) {
    out << fmt::format(".SS bench {}\n.B {}\n.PP\n{}\n", subcommand.name,
                       roff(synopsis_of(subcommand)), roff(account_of(subcommand)));
    for (const Option& option : all_options(subcommand, unused))
      out << fmt::format(".TP\n.B {}\n{}\n", roff(label_of(option)), roff(option.help));
    out << ".PP\n.EX\n";
    for (const std::string& example : subcommand.examples) out << roff(example) << '\n';
    out << ".EE\n";
  }
  out << ".SH EXIT STATUS\n"
      << exit_status_summary
      << "\n.SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n"
         ".TP\n.B TMPDIR\nHolds the workers' folders and kernel caches during a run.\n";
}

void print_options_table(std::ostream& out, const std::vector<Option>& options) {
  out << "| Argument | Effect |\n|---|---|\n";
  for (const Option& option : options) {
    const auto cell = [](const std::string& text) {
      return boost::replace_all_copy(text, "|", "\\|");
    };
    out << fmt::format("| `{}` | {} |\n", cell(label_of(option)), cell(option.help));
  }
}

/// Prints docs/reference/commands.md.
void print_reference_page(std::ostream& out) {
  const std::vector<Subcommand> subcommands = all_subcommands();
  out << "<!-- To renew this page: build/bench manual --format markdown "
         ">docs/reference/commands.md "
         "-->\n\n# Commands and flags\n\n"
         "This page has the same text as `bench COMMAND --help`.\n\n"
         "| Command | Purpose |\n|---|---|\n";
  for (const Subcommand& subcommand : subcommands)
    out << fmt::format("| [`{0}`](#bench-{0}) | {1} |\n", subcommand.name, subcommand.summary);
  out << "\nEvery command takes `--help` and the two flags below. Results go to stdout, and "
         "progress goes to stderr.\nSetting `NO_COLOR` turns colour off. "
         "[Exit statuses](statuses.md#exit-statuses) and [JSON](json.md) have their own pages.\n\n";
  CommonArguments unused;
  print_options_table(out, file_options(unused));
  for (const Subcommand& subcommand : subcommands) {
    out << fmt::format("\n## bench {}\n\n`{}`\n\n{}", subcommand.name, synopsis_of(subcommand),
                       account_of(subcommand));
    if (!subcommand.page.empty()) out << fmt::format(" See [{0}](../{0}).", subcommand.page);
    out << "\n\n";
    std::vector<Option> options = all_options(subcommand, unused);
    options.resize(options.size() - file_options(unused).size());
    print_options_table(out, options);
    out << fmt::format("\n```sh\n{}\n```\n", fmt::join(subcommand.examples, "\n"));
  }
}

void print_completion(std::ostream& out) {
  std::vector<std::string> names;
  std::string branches;
  CommonArguments unused;
  for (const Subcommand& subcommand : all_subcommands()) {
    std::string flags = "--help";
    for (const Option& option : all_options(subcommand, unused)) {
      if (option.name.starts_with('-')) flags += " " + option.name;
    }
    branches +=
        fmt::format("    {0}:--format) words='{1}' ;;\n    {0}:*) flags='{2}' ;;\n",
                    names.emplace_back(subcommand.name), fmt::join(subcommand.formats, " "), flags);
  }
  out << fmt::format(R"sh(# Completion of bench for bash, and for zsh after bashcompinit.
_bench() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words='' flags='--help --version'
  if ((COMP_CWORD == 1)); then words='{}'; fi
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}} in
{}  esac
  if [[ $current == -* ]]; then words=$flags; fi
  # shellcheck disable=SC2207 # The words hold no spaces, and zsh lacks mapfile.
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _bench bench
)sh",
                     fmt::join(names, " "), branches);
}

}  // namespace

Subcommand manual_command() {
  return {.name = "manual",
          .summary = "Prints the man page, its Markdown form, or the shell completion.",

          .examples = {"bench manual | man -l -", "source <(bench manual --format bash)"},
          .formats = {"man", "markdown", "bash"},
          .run = [](const Invocation& invocation) {
            if (invocation.format == "man") print_man_page(invocation.out);
            if (invocation.format == "markdown") print_reference_page(invocation.out);
            if (invocation.format == "bash") print_completion(invocation.out);
            return ExitStatus::fine;
          }};
}

}  // namespace clbench::cli
