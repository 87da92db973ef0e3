// Mistakes of a runtime: in order, in addresses and in lifetimes. Each needs a few calls to show.

#include <algorithm>
#include <array>
#include <tuple>

#include "tests/quirk_driver/dispatch.hpp"

namespace quirk {
namespace {

template <class T>
T memory_info(cl_mem memory, cl_mem_info name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle.
  pocl().clGetMemObjectInfo(memory, name, sizeof value, &value, nullptr);
  return value;
}

void install_order_quirks(cl_icd_dispatch& table) {
  if (find("copy-drops-waits") != nullptr)
    intercept(table.clEnqueueCopyBuffer,
              [](auto next, auto queue, auto from, auto to, auto start, auto offset, auto size,
                 cl_uint count, const cl_event* waits, auto event) {
                const bool is_valid =
                    count > 0 && waits != nullptr && !std::count(waits, waits + count, nullptr);
                return next(queue, from, to, start, offset, size, is_valid ? 0 : count,
                            is_valid ? nullptr : waits, event);
              });
  if (find("barrier-is-marker") != nullptr)
    intercept(table.clEnqueueBarrier, [](auto, cl_command_queue queue) {
      return pocl().clEnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr);
    });
}

void install_address_quirks(cl_icd_dispatch& table) {
  if (find("wrong-host-pitch") != nullptr)
    intercept(table.clEnqueueWriteBufferRect,
              [](auto next, auto queue, auto buffer, auto blocks, auto origin, auto host_origin,
                 const std::size_t* region, auto row, auto slice, std::size_t host_row,
                 std::size_t host_slice, auto... rest) {
                const bool has_gap = region != nullptr && host_row > region[0] && host_slice == 0;
                return next(queue, buffer, blocks, origin, host_origin, region, row, slice,
                            has_gap ? region[0] : host_row, host_slice, rest...);
              });
  if (find("short-fill") != nullptr)
    intercept(table.clEnqueueFillBuffer, [](auto next, auto queue, cl_mem buffer, auto pattern,
                                            std::size_t unit, std::size_t offset, std::size_t size,
                                            auto... rest) {
      const bool is_cut = unit > 4 && size > unit && buffer != nullptr &&
                          offset + size <= memory_info<std::size_t>(buffer, CL_MEM_SIZE);
      return next(queue, buffer, pattern, unit, offset, is_cut ? size - unit : size, rest...);
    });
  if (find("map-ignores-offset") != nullptr)
    intercept(table.clEnqueueMapBuffer,
              [](auto next, auto queue, cl_mem buffer, auto blocks, auto flags, std::size_t offset,
                 std::size_t size, auto... rest) {
                const bool fits = buffer != nullptr && offset < 1 << 16 &&
                                  offset + size <= memory_info<std::size_t>(buffer, CL_MEM_SIZE);
                return next(queue, buffer, blocks, flags, fits ? 0 : offset, size, rest...);
              });
  if (find("image-copy-at-origin") != nullptr)
    intercept(table.clEnqueueCopyBufferToImage,
              [](auto next, auto queue, auto buffer, auto image, auto offset,
                 const std::size_t* origin, auto... rest) {
                if (origin == nullptr || origin[1] != 1)
                  return next(queue, buffer, image, offset, origin, rest...);
                const std::array<std::size_t, 3> moved{origin[0], 0, origin[2]};
                return next(queue, buffer, image, offset, moved.data(), rest...);
              });
}

void install_object_quirks(cl_icd_dispatch& table) {
  if (find("early-free") != nullptr)
    // Releasing a sub-buffer wipes its bytes, as if it had owned them.
    intercept(table.clReleaseMemObject, [](auto next, cl_mem memory) {
      const bool is_view =
          memory_info<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT) != nullptr &&
          memory_info<cl_mem_object_type>(memory, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER;
      if (auto* bytes = memory_info<char*>(memory, CL_MEM_HOST_PTR); is_view && bytes != nullptr)
        std::memset(bytes, 0, memory_info<std::size_t>(memory, CL_MEM_SIZE));
      return next(memory);
    });
  if (find("migration-discards") != nullptr)
    intercept(table.clEnqueueMigrateMemObjects,
              [](auto next, auto queue, cl_uint count, const cl_mem* listed,
                 cl_mem_migration_flags flags, auto... rest) -> cl_int {
                if (count != 1 || listed == nullptr || flags != CL_MIGRATE_MEM_OBJECT_HOST ||
                    memory_info<cl_mem_object_type>(listed[0], CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
                  return next(queue, count, listed, flags, rest...);
                const auto [waits, list, event] = std::tuple(rest...);
                const char zero = 0;
                cl_event wiped = nullptr;
                if (pocl().clEnqueueFillBuffer(queue, listed[0], &zero, 1, 0, 1, waits, list,
                                               &wiped) != 0)
                  return next(queue, count, listed, flags, rest...);
                const cl_int status = next(queue, count, listed, flags, 1, &wiped, event);
                pocl().clReleaseEvent(wiped);
                return status;
              });
  if (find("wrong-offset-answer") != nullptr)
    intercept(table.clGetMemObjectInfo, [](auto next, cl_mem memory, cl_mem_info name,
                                           std::size_t room, void* out, std::size_t* size) {
      return name == CL_MEM_OFFSET ? answer(std::size_t{8}, room, out, size)
                                   : next(memory, name, room, out, size);
    });
  if (find("unchecked-read") != nullptr)
    intercept(table.clEnqueueReadBuffer, [](auto next, auto queue, cl_mem buffer, auto blocks,
                                            std::size_t offset, std::size_t size, auto... rest) {
      const bool is_outside = buffer != nullptr && size != 0 &&
                              offset + size > memory_info<std::size_t>(buffer, CL_MEM_SIZE);
      return next(queue, buffer, blocks, is_outside ? 0 : offset, is_outside ? 1 : size, rest...);
    });
}

}  // namespace

void install_runtime_quirks(cl_icd_dispatch& table) {
  install_order_quirks(table);
  install_address_quirks(table);
  install_object_quirks(table);
}

}  // namespace quirk
