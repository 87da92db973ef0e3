#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "harness/run/supervisor/spawn.hpp"

namespace clbench::supervisor {

/// One of our output streams, which a foreground child writes to as well.
///
/// The child gets the very descriptor, so it sees the terminal, file or socket that it would see
/// alone. Only a pipe or /dev/null is replaced, by a pipe that we copy from, because the end of the
/// output could not be kept otherwise.
class SharedStream {
 public:
  explicit SharedStream(int descriptor);

  int descriptor() const { return descriptor_; }
  bool needs_copying() const { return needs_copying_; }
  bool leads_to_same_place(const SharedStream& other) const {
    return device_ == other.device_ && inode_ == other.inode_;
  }

  /// Writes all of the text. Returns false once the stream has no reader.
  bool write(std::string_view text) const;

  /// Returns the end of what the stream's file has gained, or nothing if it is no regular file.
  std::string tail_of_file(std::size_t bytes) const;

 private:
  int descriptor_;
  bool needs_copying_ = false;
  dev_t device_ = 0;
  ino_t inode_ = 0;
  off_t first_size_ = 0;
};

/// Returns our descriptors above stderr that survive an exec, which are those that we were given.
std::vector<int> inherited_descriptors();

/// Closes our copies of these and of stdin, so that their other ends notice when the child closes
/// its own.
void release_descriptors(const std::vector<int>& inherited);

}  // namespace clbench::supervisor
