#include "harness/run/supervisor/shared_streams.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "support/descriptor.hpp"

namespace clbench::supervisor {
namespace {

bool survives_exec(int descriptor) { return fcntl(descriptor, F_GETFD) == 0; }

}  // namespace

SharedStream::SharedStream(int descriptor) : descriptor_(descriptor) {
  struct stat stream {};
  struct stat null {};
  if (!survives_exec(descriptor) || fstat(descriptor, &stream) != 0) return;
  needs_copying_ =
      S_ISFIFO(stream.st_mode) ||
      (S_ISCHR(stream.st_mode) && stat("/dev/null", &null) == 0 && stream.st_rdev == null.st_rdev);
  device_ = stream.st_dev;
  inode_ = stream.st_ino;
  first_size_ = stream.st_size;
}

bool SharedStream::write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t count = ::write(descriptor_, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN || errno == EINTR) {
      pollfd room{descriptor_, POLLOUT};
      poll(&room, 1, -1);
    } else {
      return false;
    }
  }
  return true;
}

std::string SharedStream::tail_of_file(std::size_t bytes) const {
  struct stat file {};
  if (fstat(descriptor_, &file) != 0 || !S_ISREG(file.st_mode)) return {};
  // The descriptor itself is usually open for writing only.
  const Descriptor reading(
      open(("/dev/fd/" + std::to_string(descriptor_)).c_str(), O_RDONLY | O_CLOEXEC));
  std::string tail(bytes, '\0');
  const ssize_t count = pread(reading.get(), tail.data(), bytes,
                              std::max(first_size_, file.st_size - static_cast<off_t>(bytes)));
  tail.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  return tail;
}

std::vector<int> inherited_descriptors() {
  std::vector<int> descriptors;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/fd", absent))
    descriptors.push_back(std::atoi(entry.path().filename().c_str()));
  std::erase_if(descriptors, [](int one) { return one <= STDERR_FILENO || !survives_exec(one); });
  return descriptors;
}

void release_descriptors(const std::vector<int>& inherited) {
  for (const int descriptor : inherited) close(descriptor);
  if (survives_exec(STDIN_FILENO))
    dup2(Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC)).get(), STDIN_FILENO);
}

}  // namespace clbench::supervisor
