#pragma once

#include "harness/investigate/repro/bug_report.hpp"

namespace clbench::repro {

/// A folder for a driver's maintainers, while it is put together and afterwards.
struct Reproducer {
  report::SignatureDetail detail;
  OutputFolder folder;
  std::vector<Attachment> files;                       ///< those beside report.md
  report::Document findings;                           ///< for report.md, and for the terminal
  std::optional<std::vector<Workaround>> workarounds;  ///< nothing until there has been a search
  Trial trial;
};

struct ReproOptions {
  std::optional<double> timeout;  ///< what repro.c counts as a hang
  bool tries = true;              ///< build and run repro.c
  bool seeks_workaround = true;   ///< if there has been no search, and repro.c shows the failure
};

/// Writes the kernels, the inputs and repro.c, tries that, and writes report.md.
void write_reproducer(jobs::RunContext& context, const config::Settings& settings,
                      const ReproOptions& options, Reproducer& reproducer, std::ostream& log);

}  // namespace clbench::repro
