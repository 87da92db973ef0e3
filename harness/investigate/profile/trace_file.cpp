#include "harness/investigate/profile/trace_file.hpp"

#include <fmt/format.h>

#include <fstream>
#include <string>
#include <string_view>

#include "harness/run/jobs/timed_traces.hpp"
#include "results/report/verdicts/profile.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/output.hpp"

namespace clbench::profile {
namespace {

constexpr std::string_view first_line = R"({"otherData":{"writer":"clbench"},"traceEvents":[)";

bool is_timeline(const std::filesystem::path& file) {
  std::string start(first_line.size(), ' ');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start == first_line;
}

void copy_process(std::ostream& out, const std::filesystem::path& timeline, int pid,
                  const std::string& name) {
  out << (pid == 1 ? "\n" : ",\n")
      << json_text(
             {{"ph", "M"}, {"name", "process_name"}, {"pid", pid}, {"args", {{"name", name}}}});
  std::ifstream events(timeline);
  if (!events)
    throw InputError(fmt::format("--trace: {} was not timed again, so it has no timeline", name));
  for (std::string line; std::getline(events, line);) {
    Json event = Json::parse(line);
    event["pid"] = pid;
    // Perfetto takes a thread's id for one of the whole system.
    event["tid"] = pid * 100'000LL + event["tid"].get<int>();
    out << ",\n" << json_text(event);
  }
}

}  // namespace

void require_trace_file_writable(const std::filesystem::path& file) {
  require_replaceable(file, "a timeline of `bench profile`", is_timeline);
}

void write_trace_file(const std::filesystem::path& file, const analysis::ProgramProfile& profile,
                      const std::filesystem::path& folder, std::size_t processes) {
  const auto devices = report::timed_devices(profile);
  if (devices.empty()) return;
  replace_file(file, [&](const std::filesystem::path& draft) {
    std::ofstream out(draft);
    out << first_line;
    int pid = 0;
    for (const analysis::DeviceProfile* device : devices) {
      const Target& target = *device->result.target;
      const std::string label = report::device_label(*device);
      for (std::size_t process = 0; process < processes; ++process) {
        copy_process(
            out, jobs::timeline_file(folder, target.driver.name, target.device.index, process),
            ++pid, processes == 1 ? label : fmt::format("{}, process {}", label, process + 1));
      }
    }
    if (!(out << "\n]}\n").flush()) throw InputError("cannot write " + file.string());
  });
}

}  // namespace clbench::profile
