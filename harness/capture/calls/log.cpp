#include "harness/capture/calls/log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>

#include "support/descriptor.hpp"

namespace clbench::calls {

Log::Log(LogLimits limits)
    : limits_(std::move(limits)),
      file_(limits_.folder /
            fmt::format("trace-{:020}-{}",
                        std::chrono::steady_clock::now().time_since_epoch().count(), getpid())) {
  if (!resize(sizeof(Header)))
    throw std::system_error(errno, std::generic_category(), file_.string());
}

Log::~Log() { munmap(memory_, mapped_); }

bool Log::resize(std::uint64_t size) {
  // The file is opened each time, since a program may close descriptors that it does not know.
  const Descriptor file(open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  // On a full disk, touching a hole in a mapping would raise SIGBUS.
  if (posix_fallocate(file.get(), static_cast<off_t>(mapped_),
                      static_cast<off_t>(size - mapped_)) != 0)
    return false;
  void* memory = memory_ == nullptr
                     ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0)
                     : mremap(memory_, mapped_, size, MREMAP_MAYMOVE);
  if (memory == MAP_FAILED) return false;
  memory_ = memory;
  mapped_ = size;
  return true;
}

bool Log::append(std::string_view bytes) {
  const std::uint64_t end = sizeof(Header) + size() + bytes.size();
  if (!stopped_ && end > mapped_) {
    const std::uint64_t grown =
        std::min(end + std::min<std::uint64_t>(end / 4, 1 << 20), limits_.most_bytes);
    stopped_ = grown < end || !limits_.may_grow(grown - mapped_, grown) || !resize(grown);
  }
  if (stopped_) return false;
  std::memcpy(static_cast<char*>(memory_) + end - bytes.size(), bytes.data(), bytes.size());
  // Another thread may end the process at any instruction.
  std::atomic_thread_fence(std::memory_order_release);
  header().size += bytes.size();
  return true;
}

}  // namespace clbench::calls
