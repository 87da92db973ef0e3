#include "harness/run/supervisor/kernel_log.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>

namespace clbench::supervisor {

KernelLog::KernelLog() : log_(open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  lseek(log_.get(), 0, SEEK_END);
}

std::string KernelLog::gpu_faults() const {
  constexpr std::size_t max_bytes = 8192;
  std::string faults;
  std::array<char, 8192> block;
  while (faults.size() < max_bytes) {
    const ssize_t count = read(log_.get(), block.data(), block.size());
    if (count < 0 && errno == EPIPE) continue;  // records were overwritten before we read them
    if (count <= 0) break;
    // A record is "priority,number,time,flags;text\n", and then lines of attributes.
    std::string_view record(block.data(), static_cast<std::size_t>(count));
    record.remove_prefix(record.find(';') + 1);
    const std::string line(record.substr(0, record.find('\n')));
    if (reports_gpu_fault(line)) faults += line + '\n';
  }
  return faults;
}

bool reports_gpu_fault(const std::string& line) {
  const auto mentions = [&](std::initializer_list<const char*> words) {
    return std::ranges::any_of(words,
                               [&](const char* word) { return boost::icontains(line, word); });
  };
  return mentions({"nvrm: xid"}) ||
         (mentions({"[drm", "amdgpu", "radeon", "i915", "xe 0000:", "nouveau", "panfrost",
                    "panthor", "nvrm"}) &&
          mentions({" fault", "_fault", " reset", " hang", "timeout", "timed out", "time out",
                    "timedout", "wedged", "fallen off"}));
}

}  // namespace clbench::supervisor
