#include "harness/capture/stand_in/environment.hpp"

#include <string>
#include <utility>

#include "harness/capture/stand_in/variables.hpp"
#include "harness/run/supervisor/supervisor.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::stand_in {
namespace {

constexpr const char* library_name = "libclbench-stand-in.so";
#ifdef __APPLE__
constexpr const char* preload_variable = "DYLD_INSERT_LIBRARIES";
#else
constexpr const char* preload_variable = "LD_PRELOAD";
#endif

void put_first(std::string& list, const std::string& item) {
  list = list.empty() ? item : item + ':' + list;
}

}  // namespace

void add_to(Properties& environment, const std::filesystem::path& folder,
            const std::filesystem::path& layer, LoadOrder order) {
  const std::filesystem::path installed = supervisor::Supervisor::own_library(library_name);
  if (installed.empty())
    throw InputError(std::string(library_name) +
                     " is missing; it belongs beside bench, or in ../lib/clbench");
  // The dynamic linker splits its list at colons and spaces, which the installed path may hold.
  const std::filesystem::path link = folder / "stand-in" / library_name;
  create_directories(link.parent_path());
  create_symlink(installed, link);
  if (preload_variable == std::string("LD_PRELOAD") &&
      link.string().find(' ') != std::string::npos) {
    put_first(environment["LD_LIBRARY_PATH"], link.parent_path());
    put_first(environment[preload_variable], library_name);
  } else {
    put_first(environment[preload_variable], link);
  }
  environment[layer_variable] = layer;
  if (order == LoadOrder::before_drivers) environment[early_variable] = "1";
  // AddressSanitizer refuses to start unless its runtime is the first library.
  put_first(environment["ASAN_OPTIONS"], "verify_asan_link_order=0");
}

void remove_from(Properties& environment) {
  environment.erase(layer_variable);
  environment.erase(early_variable);
  const std::string preloaded = std::exchange(environment[preload_variable], "");
  for (const auto library : split(preloaded, ":")) {
    if (library.ends_with(library_name)) continue;
    std::string& kept = environment[preload_variable];
    kept.append(kept.empty() ? "" : ":").append(library);
  }
  if (environment[preload_variable].empty()) environment.erase(preload_variable);
}

}  // namespace clbench::stand_in
