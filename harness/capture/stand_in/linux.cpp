// On Linux this library is preloaded. Its exports come before libOpenCL's for a program that is
// linked to that, and its dlsym returns them to a program that opens libOpenCL by name.

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstring>
#include <initializer_list>

#include "harness/capture/stand_in/forward.hpp"

#define FUNCTION(name, count) \
  extern "C" [[gnu::visibility("default")]] CLBENCH_FORWARD(name, name, count)
#include <functions.def>
#undef FUNCTION

namespace clbench::stand_in {
namespace {

cl_icd_dispatch real;
std::atomic<bool> has_loader = false;
pthread_mutex_t adoption = PTHREAD_MUTEX_INITIALIZER;

using Dlsym = void* (*)(void*, const char*);

/// The C library's dlsym. Sanitisers ask for it before any constructor has run.
Dlsym real_dlsym() {
  static std::atomic<Dlsym> found = nullptr;
  // The function has the version of glibc 2.34, or that of its architecture's first glibc.
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27", "GLIBC_2.4",
                              "GLIBC_2.2", "GLIBC_2.0"}) {
    if (found == nullptr) found = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", version));
  }
  return found;
}

struct Export {
  const char* name;
  void* ours;
  std::size_t offset;  ///< in cl_icd_dispatch
};

const Export exports[]{
#define FUNCTION(name, count) \
  {#name, reinterpret_cast<void*>(&::name), offsetof(cl_icd_dispatch, name)},
#include <functions.def>
#undef FUNCTION
};

void*& slot_of(cl_icd_dispatch& table, const Export& function) {
  return reinterpret_cast<void**>(&table)[function.offset / sizeof(void*)];
}

/// Takes the functions that `handle` leads to as the real ones, unless others have been taken.
void adopt(void* handle) {
  // No lock is held over dlsym, because a library's constructor may call here under the linker's.
  cl_icd_dispatch found{};
  for (const Export& function : exports) {
    void* address = real_dlsym()(handle, function.name);
    slot_of(found, function) = address == function.ours ? nullptr : address;
  }
  // The program must not see the errors of these look-ups.
  dlerror();
  if (found.clGetPlatformIDs == nullptr) return;
  // The functions must outlast the program's dlclose.
  if (Dl_info file; dladdr(reinterpret_cast<void*>(found.clGetPlatformIDs), &file) != 0)
    dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  pthread_mutex_lock(&adoption);
  if (!has_loader) real = found;
  has_loader = true;
  pthread_mutex_unlock(&adoption);
}

struct NthLibrary {
  int left;
  char path[PATH_MAX];
};

int copy_nth_path(dl_phdr_info* library, std::size_t /*size*/, void* data) {
  auto& wanted = *static_cast<NthLibrary*>(data);
  if (wanted.left-- > 0) return 0;
  std::snprintf(wanted.path, sizeof wanted.path, "%s", library->dlpi_name);
  return 1;
}

/// Finds the libOpenCL that the program is linked to. A module that an interpreter has opened keeps
/// its libraries out of the global scope, so each loaded library is then asked in turn.
void adopt_linked_loader() {
  if (!has_loader) adopt(RTLD_NEXT);
  for (int index = 1; !has_loader; ++index) {
    NthLibrary library{index, ""};
    if (dl_iterate_phdr(copy_nth_path, &library) == 0) return;
    void* handle = dlopen(library.path, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    if (real_dlsym()(handle, "clGetPlatformIDs") != nullptr) adopt(handle);
    dlclose(handle);
  }
}

bool lies_in_a_loader(void* address) {
  Dl_info file;
  if (dladdr(address, &file) == 0) return false;
  const char* slash = std::strrchr(file.dli_fname, '/');
  return std::strstr(slash != nullptr ? slash : file.dli_fname, "libOpenCL") != nullptr;
}

const Export* export_named(const char* name) {
  if (std::strncmp(name, "cl", 2) != 0) return nullptr;
  for (const Export& function : exports) {
    if (std::strcmp(function.name, name) == 0) return &function;
  }
  return nullptr;
}

/// What dlsym returns for a function of the API. A loader's look-ups in its drivers are unchanged.
[[gnu::noinline]] void* look_up(void* handle, const Export& function) {
  void* found = real_dlsym()(handle, function.name);
  if (found == function.ours) {
    adopt_linked_loader();
    return has_loader && slot_of(real, function) != nullptr ? found : nullptr;
  }
  if (found == nullptr) return nullptr;
  if (!has_loader && lies_in_a_loader(found)) adopt(handle);
  return has_loader && slot_of(real, function) == found ? function.ours : found;
}

/// Returns 1 for the loader if it holds the variable's name, and 2 if it does not.
int search_loader(dl_phdr_info* library, std::size_t /*size*/, void* function) {
  constexpr char variable[] = "OPENCL_LAYERS";
  const auto address = reinterpret_cast<ElfW(Addr)>(function) - library->dlpi_addr;
  bool is_loader = false;
  for (int i = 0; i < library->dlpi_phnum; ++i) {
    const ElfW(Phdr)& segment = library->dlpi_phdr[i];
    is_loader |= segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_memsz;
  }
  for (int i = 0; is_loader && i < library->dlpi_phnum; ++i) {
    const ElfW(Phdr)& segment = library->dlpi_phdr[i];
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the linker gives addresses as integers.
    const auto* bytes = reinterpret_cast<const char*>(library->dlpi_addr + segment.p_vaddr);
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_R) != 0 &&
        memmem(bytes, segment.p_filesz, variable, sizeof variable) != nullptr)
      return 1;
  }
  return is_loader ? 2 : 0;
}

}  // namespace

const cl_icd_dispatch& real_functions() {
  adopt_linked_loader();
  return real;
}

bool loader_has_layers() {
  return dl_iterate_phdr(search_loader, reinterpret_cast<void*>(real.clGetPlatformIDs)) == 1;
}

}  // namespace clbench::stand_in

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" [[gnu::visibility("default")]] void* dlsym(void* handle, const char* name) noexcept {
  using namespace clbench::stand_in;
  const Export* function = handle == RTLD_NEXT ? nullptr : export_named(name);
  if (function != nullptr) return look_up(handle, *function);
  // This must be a tail call: RTLD_NEXT and RTLD_DEFAULT depend on who the C library sees calling.
  return real_dlsym()(handle, name);
}
