#include "harness/run/supervisor/linux/unwind.hpp"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#include <algorithm>
#include <boost/core/demangle.hpp>

#include <gelf.h>
#include "harness/run/supervisor/system.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace clbench::supervisor {
namespace {

/// This many frames show a recursion's cycle many times over.
constexpr std::size_t max_frames = 192;

/// Debug files are looked for on this machine only: the standard search would ask debuginfod.
constexpr Dwfl_Callbacks local_files{.find_elf = dwfl_linux_proc_find_elf,
                                     .find_debuginfo = dwfl_build_id_find_debuginfo};

std::string hexadecimal(const void* bytes, ssize_t count) {
  const auto* first = static_cast<const unsigned char*>(bytes);
  return count <= 0 ? "" : fmt::format("{:02x}", fmt::join(first, first + count, ""));
}

bool is_signal_trampoline(Dwfl_Module* module, Dwarf_Addr address) {
  Dwarf_Addr bias = 0;
  Dwarf_CFI* table = dwfl_module_eh_cfi(module, &bias);
  Dwarf_Frame* rules = nullptr;
  if (table == nullptr || dwarf_cfi_addrframe(table, address - bias, &rules) != 0) return false;
  bool trampoline = false;
  dwarf_frame_info(rules, nullptr, nullptr, &trampoline);
  std::free(rules);
  return trampoline;
}

struct ElfFile {
  explicit ElfFile(const std::filesystem::path& file)
      : descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC)) {
    elf_version(EV_CURRENT);
    elf.reset(elf_begin(descriptor.get(), ELF_C_READ_MMAP, nullptr));
  }
  Descriptor descriptor;
  std::unique_ptr<Elf, int (*)(Elf*)> elf{nullptr, elf_end};
};

}  // namespace

Unwinder::Unwinder(pid_t thread)
    : process_(process_of(thread)),
      mappings_(mappings_of(thread)),
      session_(dwfl_begin(&local_files), dwfl_end) {
  dwfl_linux_proc_report(session_.get(), thread);
  dwfl_report_end(session_.get(), nullptr, nullptr);
  dwfl_linux_proc_attach(session_.get(), thread, true);
}

const Mapping* Unwinder::code_at(std::uint64_t address) const {
  const auto found = std::ranges::find_if(mappings_, [&](const Mapping& mapping) {
    return mapping.executable && mapping.start <= address && address < mapping.end;
  });
  return found == mappings_.end() ? nullptr : &*found;
}

Frame Unwinder::frame_at(std::uint64_t address, bool is_return) const {
  // A return address can lie just past the function that made the call.
  const Dwarf_Addr inside = is_return ? address - 1 : address;
  // libdw gives generated code to whichever library is mapped next to it, so ask the kernel.
  const Mapping* mapping = code_at(inside);
  if (mapping == nullptr || mapping->path.empty()) return {};
  Frame frame{
      .module = mapping->path,
      .offset = address - std::ranges::find(mappings_, mapping->path, &Mapping::path)->start};
  Dwfl_Module* module = dwfl_addrmodule(session_.get(), inside);
  if (module == nullptr) return frame;

  GElf_Off distance = 0;
  GElf_Sym symbol{};
  const char* name =
      dwfl_module_addrinfo(module, inside, &distance, &symbol, nullptr, nullptr, nullptr);
  if (name != nullptr && distance < symbol.st_size) {
    const std::string unversioned(name, std::strcspn(name, "@"));
    frame.symbol =
        unversioned.starts_with("_Z") ? boost::core::demangle(unversioned.c_str()) : unversioned;
  }
  if (is_signal_trampoline(module, inside)) frame.symbol = "__restore_rt";
  const unsigned char* id = nullptr;
  GElf_Addr id_address = 0;
  const int id_bytes = dwfl_module_build_id(module, &id, &id_address);
  frame.build_id = hexadecimal(id, id_bytes);
  return frame;
}

/// After a call through a bad pointer there is no code to unwind from. The thread is about to die,
/// so this returns it to its caller, which names the bug.
void Unwinder::leave_wild_call([[maybe_unused]] pid_t thread) const {
#ifdef __x86_64__
  user_regs_struct registers{};
  if (ptrace(PTRACE_GETREGS, thread, nullptr, &registers) != 0) return;
  if (code_at(registers.rip) != nullptr) return;
  const auto caller =
      static_cast<std::uint64_t>(ptrace(PTRACE_PEEKDATA, thread, registers.rsp, nullptr));
  if (code_at(caller) == nullptr) return;
  registers.rip = caller - 1;
  registers.rsp += sizeof caller;
  ptrace(PTRACE_SETREGS, thread, nullptr, &registers);
#endif
}

ThreadStack Unwinder::stack_of(pid_t thread) const {
  struct Walk {
    const Unwinder* unwinder;
    ThreadStack stack;
  } walk{this, {.name = proc_file(thread, "comm"), .main = thread == process_}};
  leave_wild_call(thread);
  const auto step = [](Dwfl_Frame* state, void* argument) -> int {
    Walk& so_far = *static_cast<Walk*>(argument);
    std::vector<Frame>& frames = so_far.stack.frames;
    Dwarf_Addr address = 0;
    bool interrupted = false;
    if (!dwfl_frame_pc(state, &address, &interrupted)) return DWARF_CB_ABORT;
    frames.push_back(so_far.unwinder->frame_at(address, !interrupted));
    return frames.back().module.empty() || frames.size() == max_frames ? DWARF_CB_ABORT
                                                                       : DWARF_CB_OK;
  };
  dwfl_getthread_frames(session_.get(), thread, step, &walk);
  return std::move(walk.stack);
}

std::string build_id_of(const std::filesystem::path& file) {
  const ElfFile library(file);
  const void* id = nullptr;
  const ssize_t id_bytes = library.elf ? dwelf_elf_gnu_build_id(library.elf.get(), &id) : 0;
  return hexadecimal(id, id_bytes);
}

bool exports(const std::filesystem::path& file, std::string_view function) {
  const ElfFile library(file);
  Elf* elf = library.elf.get();
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol) != nullptr; ++i) {
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (symbol.st_shndx != SHN_UNDEF && name != nullptr && name == function) return true;
    }
  }
  return false;
}

}  // namespace clbench::supervisor
