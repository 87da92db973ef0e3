#pragma once

#include "harness/investigate/repro/c_script.hpp"

namespace clbench::repro {

/// The part of a repro.c that is particular to its case.
struct CCase {
  std::string definitions;  ///< sources, callbacks and functions of extensions
  std::string functions;    ///< reproduce(), and one function for each further thread
};

/// Writes one call a line, with its notes around it. It may add to the script's files.
CCase c_calls(CScript& script);

}  // namespace clbench::repro
