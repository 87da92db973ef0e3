#pragma once

#include <set>
#include <string>

#include "plans/plan.hpp"

namespace clbench::repro {

/// The part of repro.c that is particular to one failure.
struct CSteps {
  std::string text;             ///< the programs' sources, and reproduce()
  std::set<std::string> needs;  ///< the stems of the files in runtime/ that it calls into
};

/// The plan must stand alone.
CSteps c_steps(const Plan& plan, const Failure& failure);

/// Whether repro.c reads the buffer from inputN.bin, as it is too large to list.
bool needs_input_file(const Buffer& buffer);

}  // namespace clbench::repro
