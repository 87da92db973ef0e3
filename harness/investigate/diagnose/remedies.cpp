#include "harness/investigate/diagnose/remedies.hpp"

#include "harness/run/supervisor/child.hpp"
#include "results/report/views/workarounds.hpp"
#include "support/text.hpp"

namespace clbench::diagnose {
namespace {

bool passes_with(supervisor::Supervisor& supervisor, Properties environment,
                 const TrialRequest& request) {
  environment.merge(supervisor::own_environment());
  const supervisor::ProcessEnd end =
      supervisor::Child(supervisor,
                        {.argv = supervisor::searched_on_path(request.command, environment),
                         .environment = environment,
                         .folder = std::filesystem::current_path(),
                         .timeout = request.limit,
                         .trace = false})
          .wait();
  return end.cause == supervisor::ProcessEnd::Cause::exited && end.exit_code == 0;
}

}  // namespace

void try_on_program(std::vector<Remedy>& remedies, const TrialRequest& request, std::ostream& log) {
  supervisor::Supervisor supervisor;
  for (Remedy& remedy : remedies) {
    Properties& variables = remedy.workaround.env;
    if (variables.empty()) continue;
    log << "  running the program after "
        << printable_line(report::workaround_line(remedy.workaround)) << std::endl;
    bool passes = passes_with(supervisor, variables, request);
    if (!passes) {
      // pyopencl keeps binaries of its own, which still hold the miscompiled kernel.
      Properties uncached = variables;
      uncached["PYOPENCL_NO_CACHE"] = "1";
      passes = passes_with(supervisor, uncached, request);
      if (passes) variables = uncached;
    }
    // One pass may be luck.
    if (passes && request.fails_without) passes = passes_with(supervisor, variables, request);
    remedy.trial = !passes                 ? Remedy::Trial::fails
                   : request.fails_without ? Remedy::Trial::mends
                                           : Remedy::Trial::runs;
    if (passes) return;
  }
}

}  // namespace clbench::diagnose
