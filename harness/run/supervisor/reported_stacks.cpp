#include "harness/run/supervisor/reported_stacks.hpp"

#include "harness/run/supervisor/apple/stack_formats.hpp"
#include "harness/run/supervisor/child.hpp"
#include "support/error.hpp"

namespace clbench::supervisor {
namespace {

namespace fs = std::filesystem;

/// Paths in a report are masked, so a report is known by its process's id, and by being new.
std::optional<ThreadStack> report_in(const fs::path& folder, pid_t pid, fs::file_time_type since) {
  std::error_code gone;
  for (fs::directory_iterator file(folder, gone), end; file != end; file.increment(gone)) {
    if (file->path().extension() != ".ips" || file->last_write_time(gone) < since) continue;
    try {
      if (const auto report = parse_crash_report(read_file(file->path()));
          report && report->pid == pid)
        return report->faulting;
    } catch (const InputError&) {
      continue;  // The report was being moved, and will be found in its new place
    }
  }
  return std::nullopt;
}

}  // namespace

ReportedStacks::ReportedStacks() : sources_(system_stack_sources()) {
  if (const char* folder = std::getenv("CLBENCH_CRASH_REPORTS")) sources_.crash_reports = folder;
  if (const char* program = std::getenv("CLBENCH_SAMPLER")) sources_.sampler = program;
  if (const char* seconds = std::getenv("CLBENCH_REPORT_WAIT")) {
    char* end = nullptr;
    longest_wait_ = Seconds(std::strtod(seconds, &end));
    if (end == seconds || *end != '\0' ||
        !(longest_wait_ >= Seconds{} && longest_wait_ <= Seconds(600)))
      throw InputError("CLBENCH_REPORT_WAIT must be from 0 to 600 seconds");
  }
}

std::vector<ThreadStack> ReportedStacks::of_live(Supervisor& supervisor, pid_t pid) const {
  if (!exists(sources_.sampler)) return {};
  const TemporaryFolder folder(supervisor.scratch());
  const fs::path file = folder.path() / "sample.txt";
  Child(supervisor,
        {.argv = {sources_.sampler, std::to_string(pid), "1", "10", "-mayDie", "-file", file},
         .environment = own_environment(),
         .folder = folder.path(),
         .timeout = Seconds(30),
         .trace = false})
      .wait();
  return exists(file) ? parse_call_graph(read_file(file)) : std::vector<ThreadStack>{};
}

std::vector<ThreadStack> ReportedStacks::of_crashed(const Supervisor& supervisor, pid_t pid,
                                                    Seconds lived) {
  if (!has_sources()) return {};
  // A file's time is coarse, and the process may have been noticed late.
  const auto since = fs::file_time_type::clock::now() -
                     std::chrono::ceil<std::chrono::seconds>(lived) - std::chrono::seconds(2);
  // Where reporting is off, every crash of a run would otherwise cost the whole wait.
  const Seconds wait = missed_in_a_row_ < 2 ? longest_wait_ : longest_wait_ / 30;
  for (const Stopwatch waiting;; supervisor.sleep(std::chrono::milliseconds(200))) {
    for (const fs::path& folder : {sources_.crash_reports, sources_.crash_reports / "Retired"}) {
      if (auto thread = report_in(folder, pid, since)) {
        missed_in_a_row_ = 0;
        return {std::move(*thread)};
      }
    }
    if (waiting.elapsed() >= wait) break;
  }
  ++missed_in_a_row_;
  return {};
}

}  // namespace clbench::supervisor
