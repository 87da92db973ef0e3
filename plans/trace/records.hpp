#pragma once

// What the writer and the reader of a stream share. Every number here is part of the file format.

#include <cstdint>

#include "plans/trace/facts.hpp"
#include "support/json.hpp"

namespace clbench::trace {

enum class Record : std::uint8_t {
  function = 1,
  chunk,
  site,
  begin,
  end,
  amend,
  device,
  kernel,
  ending,
};

/// The bits of the byte that starts an argument, which say what follows it.
enum ArgPart : std::uint8_t {
  has_number = 1,
  has_object = 2,
  has_items = 4,
  has_plain_data = 8,
  has_chunks = 16,
};

CLBENCH_JSON(DeviceInfo, name, version, extensions, embedded, takes_il, numbers,
             max_work_item_sizes, partition_types, image_formats, command_buffer_revision)
CLBENCH_JSON(KernelAccess, may_read, may_write, certain)
CLBENCH_JSON(KernelParameter, address_space, type, access)
CLBENCH_JSON(KernelInfo, name, parameters, required_group, max_group_size)

}  // namespace clbench::trace
