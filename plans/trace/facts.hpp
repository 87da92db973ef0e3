#pragma once

// What a driver says of its objects. The recorder and the player ask, and the model is told.

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "plans/trace/table.hpp"

namespace clbench::trace {

struct DeviceInfo {
  std::string name;
  int version = 30;        ///< of OpenCL, as major * 10 + minor
  std::string extensions;  ///< with spaces between them
  bool embedded = false;   ///< it has the embedded profile
  bool takes_il = false;
  std::map<unsigned, Word> numbers;  ///< the answers to CL_DEVICE_... queries that are one number
  std::vector<Word> max_work_item_sizes;
  std::vector<Word> partition_types;
  /// Each is {kernel access flag, image type, channel order, channel type}. Unknown until the
  /// device has been in a context.
  std::optional<std::set<std::array<Word, 4>>> image_formats;
  Word command_buffer_revision = 0;  ///< of cl_khr_command_buffer, as a cl_version

  std::optional<Word> number(unsigned query) const;
  bool has(std::string_view extension) const;
};

/// What a kernel does with the memory that one of its parameters points at.
struct KernelAccess {
  bool may_read = true;
  bool may_write = true;
  /// Every launch surely does all of that, over the whole object. Only then is a hazard an error.
  bool certain = false;
};

struct KernelParameter {
  unsigned address_space = 0;  ///< CL_KERNEL_ARG_ADDRESS_..., or 0 if the driver does not say
  std::string type;
  KernelAccess access;
};

struct KernelInfo {
  std::string name;
  std::vector<KernelParameter> parameters;
  std::array<Word, 3> required_group{};  ///< zeros if it has no reqd_work_group_size
  Word max_group_size = 0;               ///< 0 if unknown
};

}  // namespace clbench::trace
