#include "harness/run/drivers/simulator_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <algorithm>
#include <string>
#include "plans/device_pool.hpp"
#include "support/text.hpp"

namespace clbench::drivers {
namespace {

/// From "At line 9 (column 80) of input.cl:". The main source's name is Oclgrind's or ours.
std::string place_in(const std::vector<std::string_view>& lines) {
  for (std::string_view line : lines) {
    line = trimmed(line);
    if (!line.starts_with("At line ")) continue;
    std::string_view file = line.substr(std::min(line.size(), line.find(" of ") + 4));
    file.remove_prefix(file.rfind('/') + 1);
    const bool in_header = file != "input.cl:" && !file.ends_with("source:") && file.ends_with(':');
    return fmt::format(" at line {}{}{}", split(line, " ").at(2), in_header ? " of " : "",
                       in_header ? file.substr(0, file.size() - 1) : "");
  }
  return {};
}

}  // namespace

SimulatorLog::SimulatorLog(const Driver& driver, const std::filesystem::path& folder)
    : path_(folder / "oclgrind.log") {
  if (driver.devices.empty() || !driver.devices.front().facts.simulator ||
      driver.build.environment.contains(simulation_folder_variable))
    return;
  // A pipe, because each new context would empty a file.
  checked(mkfifo(path_.c_str(), 0600), "mkfifo");
  pipe_ = Descriptor(checked(open(path_.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC), "open"));
}

Properties SimulatorLog::directed_here(Properties environment) const {
  if (!pipe_.is_open()) return environment;
  environment["OCLGRIND_DATA_RACES"] = "1";
  environment["OCLGRIND_MAX_ERRORS"] = "8";  // so that they fit in the pipe
  environment["OCLGRIND_LOG"] = path_;
  return environment;
}

std::optional<Failure> SimulatorLog::finding(Phase phase) const {
  std::string head(8192, '\0');
  head.resize(
      static_cast<std::size_t>(std::max<ssize_t>(0, read(pipe_.get(), head.data(), head.size()))));
  const std::string report(trimmed(head));
  if (report.empty()) return std::nullopt;
  const auto lines = split(report, "\n");
  if (report.starts_with("OCLGRIND FATAL ERROR")) {
    return Failure{
        .status = Status::skip,
        .activity = {.phase = phase},
        .detail = "Oclgrind cannot run it: " +
                  std::string(trimmed(lines[std::min<std::size_t>(1, lines.size() - 1)])),
        .output = report};
  }
  return Failure{.status = Status::error,
                 .activity = {phase, simulator_call},
                 .detail = fmt::format("Oclgrind found the kernel at fault{}: {}", place_in(lines),
                                       lines.front()),
                 .output = report};
}

}  // namespace clbench::drivers
