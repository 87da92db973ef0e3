#pragma once

#include <stdexcept>

namespace clbench {

/// Something that the user can mend. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace clbench
