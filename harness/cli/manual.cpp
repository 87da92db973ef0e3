#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cli/command_line.hpp"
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

void print_man_page(std::ostream& out) {
  out << ".TH BENCH 1 \"\" \"clbench " CLBENCH_VERSION "\"\n.SH NAME\nbench \\- " << program_summary
      << "\n.SH SYNOPSIS\n.B bench\n.I command\n.RI [ options ]\n.SH COMMANDS\n";
  CommonArguments unused;
  for (const Subcommand& subcommand : all_subcommands()) {
    out << ".SS bench " << subcommand.name << '\n' << roff(subcommand.summary) << '\n';
    for (const Option& option : all_options(subcommand, unused)) {
      out << fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option.name),
                         roff(option.value_name), roff(option.help));
    }
    out << ".PP\n.EX\n";
    for (const std::string& example : subcommand.examples) out << roff(example) << '\n';
    out << ".EE\n";
  }
  out << ".SH EXIT STATUS\n"
      << exit_status_summary
      << ".\n.SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n"
         ".TP\n.B TMPDIR\nHolds the workers' folders and kernel caches during a run.\n";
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
          .summary = "Print the man page, or the shell completion",
          .examples = {"bench manual | man -l -", "source <(bench manual --format bash)"},
          .formats = {"man", "bash"},
          .run = [](const Invocation& invocation) {
            (invocation.format == "man" ? print_man_page : print_completion)(invocation.out);
            return ExitStatus::fine;
          }};
}

}  // namespace clbench::cli
