// What the platform and its device say of themselves.

#include <array>
#include <map>

#include "tests/quirk_driver/dispatch.hpp"

namespace quirk {
namespace {

using Answers = std::map<cl_uint, std::string>;

template <class T>
std::string memory_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

Answers requested_answers() {
  Answers answers;
  for (const auto& [name, query] : {std::pair<const char*, cl_uint>{"device-name", CL_DEVICE_NAME},
                                    {"version", CL_DRIVER_VERSION},
                                    {"device-version", CL_DEVICE_VERSION},
                                    {"c-version", CL_DEVICE_OPENCL_C_VERSION},
                                    {"platform-name", CL_PLATFORM_NAME},
                                    {"platform-version", CL_PLATFORM_VERSION}}) {
    if (const Quirk* quirk = find(name)) answers[query] = quirk->text(0) + '\0';
  }
  if (find("gpu") != nullptr) {
    answers[CL_DEVICE_TYPE] = memory_of(cl_device_type{CL_DEVICE_TYPE_GPU});
  }
  if (find("no-fp64") != nullptr) {
    answers[CL_DEVICE_EXTENSIONS] = std::string("cl_khr_byte_addressable_store") + '\0';
    answers[CL_DEVICE_DOUBLE_FP_CONFIG] = memory_of(cl_device_fp_config{0});
  }
  if (find("groups-of-one") != nullptr) {
    answers[CL_DEVICE_MAX_WORK_GROUP_SIZE] = memory_of(std::size_t{1});
    answers[CL_DEVICE_MAX_WORK_ITEM_SIZES] = memory_of(std::array<std::size_t, 3>{1, 1, 1});
  }
  if (find("small-groups") != nullptr) {
    answers[CL_DEVICE_MAX_WORK_GROUP_SIZE] = memory_of(std::size_t{256});
    answers[CL_DEVICE_MAX_WORK_ITEM_SIZES] = memory_of(std::array<std::size_t, 3>{256, 256, 256});
    answers[CL_DEVICE_LOCAL_MEM_SIZE] = memory_of(cl_ulong{32768});
  }
  if (find("in-order-only") != nullptr) {
    answers[CL_DEVICE_QUEUE_PROPERTIES] = memory_of(cl_bitfield{CL_QUEUE_PROFILING_ENABLE});
  }
  return answers;
}

void advertise_kernel_limit(cl_icd_dispatch& table, std::size_t limit) {
  intercept(table.clGetKernelWorkGroupInfo,
            [limit](auto next, cl_kernel kernel, cl_device_id device, cl_uint name, auto... reply) {
              if (name == CL_KERNEL_WORK_GROUP_SIZE) return answer(limit, reply...);
              return next(kernel, device, name, reply...);
            });
}

void refuse_groups_above(cl_icd_dispatch& table, std::size_t limit) {
  intercept(table.clEnqueueNDRangeKernel,
            [limit](auto next, auto queue, auto kernel, cl_uint dimensions, auto offset,
                    auto global, const std::size_t* local, auto... events) {
              std::size_t items = 1;
              for (cl_uint axis = 0; local != nullptr && axis < dimensions; ++axis) {
                items *= local[axis];
              }
              if (items > limit) return CL_INVALID_WORK_GROUP_SIZE;
              return next(queue, kernel, dimensions, offset, global, local, events...);
            });
}

void limit_work_groups(cl_icd_dispatch& table) {
  const Quirk* honest = find("kernel-limit");
  const Quirk* secret = find("secret-limit");
  const bool small = find("small-groups") != nullptr;
  if (find("groups-of-one") != nullptr || small || honest != nullptr) {
    const auto limit = static_cast<std::size_t>(honest != nullptr ? honest->number(0, 32)
                                                : small           ? 256
                                                                  : 1);
    advertise_kernel_limit(table, limit);
    refuse_groups_above(table, limit);
  } else if (secret != nullptr) {
    refuse_groups_above(table, static_cast<std::size_t>(secret->number(0, 1)));
  }
}

}  // namespace

void install_device_quirks(cl_icd_dispatch& table) {
  const auto replaced = [answers = requested_answers()](auto next, auto object, cl_uint name,
                                                        auto... reply) {
    const auto found = answers.find(name);
    if (found == answers.end()) return next(object, name, reply...);
    return answer_bytes(found->second.data(), found->second.size(), reply...);
  };
  intercept(table.clGetDeviceInfo, replaced);
  intercept(table.clGetPlatformInfo, replaced);
  limit_work_groups(table);
  if (find("no-device") != nullptr) {
    intercept(table.clGetDeviceIDs, [](auto, auto, auto, auto, auto, cl_uint* count) {
      if (count != nullptr) *count = 0;
      return CL_DEVICE_NOT_FOUND;
    });
  }
  if (const Quirk* quirk = find("refuse-out-of-order")) {
    const auto code = static_cast<cl_int>(quirk->number(0, CL_INVALID_VALUE));
    intercept(table.clCreateCommandQueue,
              [code](auto next, auto context, auto device, auto properties,
                     cl_int* error) -> cl_command_queue {
                if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
                  return refuse(code, error);
                return next(context, device, properties, error);
              });
  }
  if (find("ticks") != nullptr) {
    intercept(table.clGetEventProfilingInfo,
              [](auto next, cl_event event, cl_uint name, auto... reply) {
                cl_ulong ns = 0;
                const cl_int code = next(event, name, sizeof ns, &ns, nullptr);
                return code != CL_SUCCESS ? code : answer(cl_ulong{ns / 125 * 3}, reply...);
              });
  }
  if (find("fake-clock") != nullptr) {
    intercept(table.clGetEventProfilingInfo, [](auto, cl_event, cl_uint name, auto... reply) {
      return answer(cl_ulong{name - CL_PROFILING_COMMAND_QUEUED}, reply...);
    });
  }
}

}  // namespace quirk
