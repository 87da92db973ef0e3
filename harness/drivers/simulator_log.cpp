#include "harness/drivers/simulator_log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <algorithm>
#include <string>
#include "support/text.hpp"

namespace clbench::drivers {
SimulatorLog::SimulatorLog(const Driver& driver, const std::filesystem::path& folder)
    : path_(folder / "oclgrind.log") {
  if (driver.devices.empty() || !driver.devices.front().facts.simulator) return;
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
  return Failure{
      .status = Status::error,
      .activity = {.phase = phase},
      .detail = "Oclgrind found the kernel at fault: " + report.substr(0, report.find('\n')),
      .output = report};
}

}  // namespace clbench::drivers
