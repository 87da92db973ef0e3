// The loader sees PoCL's own objects. Each points at one dispatch table, which is patched here.

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "tests/quirk_driver/dispatch.hpp"

namespace quirk {
namespace {

cl_icd_dispatch original_table;

[[noreturn]] void give_up(const char* cause) {
  std::fprintf(stderr, "quirk driver: %s\n", cause);
  _exit(64);
}

cl_platform_id load_pocl() {
  std::string name;
  std::getline(std::ifstream("/etc/OpenCL/vendors/pocl.icd"), name);
  void* library = name.empty() ? nullptr : dlopen(name.c_str(), RTLD_NOW);
  if (library == nullptr) give_up("cannot load the PoCL of /etc/OpenCL/vendors/pocl.icd");
  auto* address_of =
      reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  auto* list = reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(address_of("clIcdGetPlatformIDsKHR"));
  cl_platform_id platform = nullptr;
  if (list(1, &platform, nullptr) != CL_SUCCESS) give_up("PoCL has no platform");
  return platform;
}

cl_icd_dispatch& table_of(cl_platform_id platform) {
  return **reinterpret_cast<cl_icd_dispatch**>(platform);
}

cl_platform_id patched_platform() {
  static auto* const platform = [] {
    cl_platform_id loaded = load_pocl();
    cl_icd_dispatch& table = table_of(loaded);
    original_table = table;
    const auto into_page = reinterpret_cast<std::uintptr_t>(&table) % getpagesize();
    mprotect(reinterpret_cast<char*>(&table) - into_page, into_page + sizeof table,
             PROT_READ | PROT_WRITE);
    install_device_quirks(table);
    install_limit_quirks(table);
    install_launch_quirks(table);
    install_program_quirks(table);
    install_callback_quirks(table);
    install_runtime_quirks(table);
    install_faults(table);
    refuse_unknown_quirks();
    return loaded;
  }();
  return platform;
}

cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  cl_platform_id platform = patched_platform();
  if (const cl_int code = commit_faults("clGetPlatformIDs")) return code;
  if (room > 0 && platforms != nullptr) *platforms = platform;
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int platform_info(cl_platform_id platform, cl_platform_info name, std::size_t room, void* out,
                     std::size_t* size) {
  return table_of(patched_platform()).clGetPlatformInfo(platform, name, room, out, size);
}

}  // namespace

const cl_icd_dispatch& pocl() { return original_table; }

cl_int answer_bytes(const void* data, std::size_t bytes, std::size_t room, void* out,
                    std::size_t* size) {
  if (size != nullptr) *size = bytes;
  if (out == nullptr) return CL_SUCCESS;
  if (room < bytes) return CL_INVALID_VALUE;
  std::memcpy(out, data, bytes);
  return CL_SUCCESS;
}

}  // namespace quirk

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(
    const char* func_name) {
  const std::string_view name = func_name;
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(&quirk::list_platforms);
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(&quirk::platform_info);
  return nullptr;
}
