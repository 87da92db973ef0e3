#pragma once

// The layer passes on every call that a program can make, so it needs the newest headers.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <CL/cl_layer.h>

#include <exception>
#include <string>
#include <vector>

namespace clbench::layer {

/// The entry points below this layer. Our own calls go there, and are not recorded.
const cl_icd_dispatch& below();

/// Puts `hook(inner, arguments...)` in an entry's place, where `inner` is what the entry was.
template <auto entry, class Hook>
void wrap(cl_icd_dispatch& table, Hook /*unused*/) {
  static auto inner = table.*entry;
  if (inner != nullptr)
    table.*entry = [](auto... arguments) { return Hook()(inner, arguments...); };
}

/// Nothing that goes wrong in recording may reach the program.
template <class Work>
void quietly(Work&& work) noexcept {
  try {
    work();
  } catch (const std::exception&) {
    return;
  }
}

/// Returns the answer to a clGet...Info call, or zero if the call fails.
template <class T, class Query, class... Subject>
T asked(Query query, Subject... subject) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): many answers are handles.
  query(subject..., sizeof(T), &value, nullptr);
  return value;
}

template <class Query, class... Subject>
std::string asked_text(Query query, Subject... subject) {
  std::size_t bytes = 0;
  query(subject..., 0, nullptr, &bytes);
  std::vector<char> text(bytes + 1);
  query(subject..., bytes, text.data(), nullptr);
  return text.data();
}

// Each of these functions adds the hooks of the file that is named after it.
void hook_builds(cl_icd_dispatch& table);
void hook_kernels(cl_icd_dispatch& table);
void hook_extensions(cl_icd_dispatch& table);
void hook_waiting(cl_icd_dispatch& table);
void hook_launches(cl_icd_dispatch& table);
void hook_failed_calls(cl_icd_dispatch& table);

}  // namespace clbench::layer
