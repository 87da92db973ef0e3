#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

#include "harness/config/settings.hpp"

namespace clbench::cli {

enum class ExitStatus {
  fine = 0,         ///< nothing to act on
  act = 1,          ///< something failed or regressed
  unable = 2,       ///< bad usage, bad input, or nothing could run
  undecided = 125,  ///< `retest` cannot tell, which `git bisect run` takes for a commit to skip
};

/// What every subcommand is given.
struct Invocation {
  config::Settings settings;
  std::filesystem::path database;
  std::string format;  ///< one of the subcommand's formats
  bool colour;         ///< `out` is a terminal, and NO_COLOR is not set
  std::ostream& out;   ///< results
  std::ostream& log;   ///< progress and warnings
};

/// A flag, or a positional argument if its name has no dashes.
struct Option {
  std::string name;
  std::string value_name;  ///< "GLOB"; empty for a switch
  std::string help;        ///< whole sentences, which are also read as Markdown
  std::variant<bool*, std::string*, std::vector<std::string>*, std::optional<int>*,
               std::optional<double>*>
      value;
  bool required = false;
};

/// A subcommand as data, from which come its parser, help, manual and shell completion.
struct Subcommand {
  std::string name;
  std::string summary;      ///< one sentence, for the list of commands
  std::string description;  ///< further sentences, for its own help
  std::string page;         ///< the page that explains it, relative to docs/
  std::vector<std::string> examples;
  std::vector<std::string> formats;  ///< for --format, the default first; empty for no such flag
  std::vector<Option> options;       ///< these point into state that `run` owns
  /// Throws InputError for anything that the user must mend.
  std::function<ExitStatus(const Invocation&)> run;
  /// If it takes `-- PROGRAM ARG...`, where those words go.
  std::vector<std::string>* program = nullptr;
};

}  // namespace clbench::cli
