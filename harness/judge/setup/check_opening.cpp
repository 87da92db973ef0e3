#include "harness/judge/setup/checks.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

/// Another copy of the library, with which the driver was seen to work, or "".
std::string newer_copy(const InstalledDriver& driver, const std::filesystem::path& old) {
  const LoadTest& test = driver.cure ? driver.cure->result : driver.alone;
  if (!test.load_error.empty()) return {};
  for (const std::string& file : test.linker.loaded_like(glob_escaped(old.filename()))) {
    if (file != old) return std::filesystem::path(file).lexically_normal();
  }
  return {};
}

}  // namespace

bool check_opening(Checker& checker, const InstalledDriver& driver, const Opening& opening,
                   Severity severity, const std::string& where) {
  if (opening.succeeded || (opening.missing.empty() && opening.error.empty())) return false;
  const std::filesystem::path sought = opening.missing.empty() ? opening.lacking : opening.missing;
  const std::string newer = newer_copy(driver, opening.lacking);
  const char* entry = !opening.missing.empty()                ? "dependency-missing"
                      : !opening.error.starts_with("version") ? "symbol-missing"
                      : newer.empty()                         ? "library-too-old/no-newer"
                                                              : "library-too-old";
  checker.add(entry, severity,
              {{"driver", driver.title()},
               {"failure", where.empty() ? driver.alone.failure() : "does not load"},
               {"where", where},
               {"missing", opening.missing},
               {"needed_by", opening.needed_by},
               {"old", opening.lacking},
               {"newer", newer},
               {"error", opening.error},
               {"command", checker.command("search")},
               {"pattern", sought.filename()}});
  return true;
}

}  // namespace clbench::setup
