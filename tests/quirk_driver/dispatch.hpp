#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <cstring>
#include <string>

#include "tests/quirk_driver/quirks.hpp"

namespace quirk {

/// PoCL's own entry points.
const cl_icd_dispatch& pocl();

/// Routes an entry of the dispatch table through `hook(next, arguments...)`, where `next` is what
/// the entry was. Each hook must be a lambda of its own, since its type keys the storage.
template <class Result, class... Arguments, class Hook>
void intercept(Result (*&entry)(Arguments...), Hook hook) {
  static const auto next = entry;
  static const Hook& kept = *new Hook(std::move(hook));
  entry = [](Arguments... arguments) -> Result { return kept(next, arguments...); };
}

/// Answers a clGet...Info query.
cl_int answer_bytes(const void* data, std::size_t bytes, std::size_t room, void* out,
                    std::size_t* size);

inline cl_int answer(const std::string& text, std::size_t room, void* out, std::size_t* size) {
  return answer_bytes(text.c_str(), text.size() + 1, room, out, size);
}

template <class T>
cl_int answer(const T& value, std::size_t room, void* out, std::size_t* size) {
  return answer_bytes(&value, sizeof value, room, out, size);
}

/// The failure of a call that returns an object.
inline std::nullptr_t refuse(cl_int code, cl_int* error) {
  if (error != nullptr) *error = code;
  return nullptr;
}

// Each installs the requested quirks of one kind.
void install_faults(cl_icd_dispatch& table);
void install_device_quirks(cl_icd_dispatch& table);
void install_limit_quirks(cl_icd_dispatch& table);
void install_launch_quirks(cl_icd_dispatch& table);
void install_program_quirks(cl_icd_dispatch& table);
void install_callback_quirks(cl_icd_dispatch& table);
void install_runtime_quirks(cl_icd_dispatch& table);

/// The text that clCreateProgramWithSource is given.
std::string joined_source(cl_uint count, const char** texts, const std::size_t* lengths);

/// Dies of SIGSEGV.
void allocate_registers();

/// Commits the faults requested at `call`. Returns the error that it should give, if it survives.
cl_int commit_faults(std::string_view call);

}  // namespace quirk
