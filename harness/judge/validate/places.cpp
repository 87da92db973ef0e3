#include "harness/judge/validate/places.hpp"

#include <fmt/format.h>

#include <boost/core/demangle.hpp>
#include <cstdlib>
#include <filesystem>

#ifndef __APPLE__
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <vector>
#endif

namespace clbench::validate {

#ifdef __APPLE__

/// Programs are recorded only on Linux, so their files are not on this machine.
class Places::Module {
 public:
  explicit Module(const std::string& /*path*/) {}
  void describe(Place& /*place*/) const {}
};

#else

class Places::Module {
 public:
  explicit Module(const std::string& path) {
    module_ = dwfl_report_elf(session_.get(), "", path.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }

  void describe(Place& place) const {
    if (module_ == nullptr) return;
    GElf_Off distance = 0;
    GElf_Sym symbol{};
    const char* name =
        dwfl_module_addrinfo(module_, place.address, &distance, &symbol, nullptr, nullptr, nullptr);
    if (name != nullptr && distance < symbol.st_size) place.function = plain_name(name);
    // Clang writes no table of addresses, without which libdw does not find the unit itself.
    Dwarf_Addr bias = 0;
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias)) != nullptr;) {
      if (dwarf_haspc(unit, place.address - bias) == 1)
        return find_line(*unit, place.address - bias, place);
    }
  }

 private:
  /// Leaves out the parameters, and the suffix that an optimiser gives to its copies of a function.
  static std::string plain_name(const char* symbol) {
    const std::string name = boost::erase_all_copy(
        std::string_view(symbol).starts_with("_Z") ? boost::core::demangle(symbol) : symbol,
        "(anonymous namespace)::");
    return name.substr(0, name.find_first_of("(."));
  }

  static bool is_in_bindings(const Place& place) {
    return std::filesystem::path(place.file).parent_path().filename() == "CL";
  }

  static Dwarf_Word number_of(Dwarf_Die& entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
    return number;
  }

  static void find_line(Dwarf_Die& unit, Dwarf_Addr address, Place& place) {
    Dwarf_Attribute attribute;
    const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
    const auto set_file = [&](const char* file) {
      if (file != nullptr)
        place.file =
            (std::filesystem::path(folder != nullptr ? folder : "") / file).lexically_normal();
    };
    Dwarf_Line* line = dwarf_getsrc_die(&unit, address);
    if (line == nullptr) return;
    set_file(dwarf_linesrc(line, nullptr, nullptr));
    dwarf_lineno(line, &place.line);
    Dwarf_Files* files = nullptr;
    if (is_in_bindings(place) && dwarf_getsrcfiles(&unit, &files, nullptr) == 0) {
      // The C++ bindings are inlined, and the user wants the line that called them.
      for (Dwarf_Die& scope : scopes_at(unit, address)) {
        if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine || !is_in_bindings(place)) continue;
        set_file(dwarf_filesrc(files, number_of(scope, DW_AT_call_file), nullptr, nullptr));
        place.line = static_cast<int>(number_of(scope, DW_AT_call_line));
      }
    }
  }

  /// Returns the scopes that hold the address, the innermost first, through every inlined call.
  static std::vector<Dwarf_Die> scopes_at(Dwarf_Die& unit, Dwarf_Addr address) {
    Dwarf_Die *innermost = nullptr, *all = nullptr;
    const int count = dwarf_getscopes(&unit, address, &innermost) > 0
                          ? std::max(0, dwarf_getscopes_die(innermost, &all))
                          : 0;
    std::vector<Dwarf_Die> scopes(all, all + count);
    std::free(innermost);
    std::free(all);
    return scopes;
  }

  /// Debug files are looked for on this machine only: the standard search would ask debuginfod.
  static constexpr Dwfl_Callbacks local_files{.find_debuginfo = dwfl_build_id_find_debuginfo};

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_{dwfl_begin(&local_files), dwfl_end};
  Dwfl_Module* module_ = nullptr;
};

#endif

Place Places::find(const trace::Site& site) {
  Place place{.library = site.module, .address = site.address};
  if (site.module_key == 0 || site.module_key != trace::key_of_module(site.module)) return place;
  std::shared_ptr<Module>& module = modules_[site.module];
  if (!module) module = std::make_shared<Module>(site.module);
  module->describe(place);
  return place;
}

std::string place_text(const Place& place) {
  if (place.library.empty()) return "an unknown place";
  const std::string& function = place.function;
  const std::string library = std::filesystem::path(place.library).filename();
  if (place.line == 0)
    return fmt::format("{}{}+{:#x}", function.empty() ? "" : function + ", in ", library,
                       place.address);
  return fmt::format("{}:{}, in {}", std::filesystem::path(place.file).filename().string(),
                     place.line, function.empty() ? library : function);
}

}  // namespace clbench::validate
