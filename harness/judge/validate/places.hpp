#pragma once

#include <map>
#include <memory>
#include <string>

#include "plans/trace/trace.hpp"

namespace clbench::validate {

/// A place in a program. Each part is empty or 0 if it is not known.
struct Place {
  std::string file;
  int line = 0;
  std::string function;
  std::string library;  ///< the path of the executable or the shared library
  std::uint64_t address = 0;
};

/// Returns "app.c:12, in main", or "main, in app" if there is no debug information.
std::string place_text(const Place& place);

/// Looks up call sites in the symbols and the debug information of this machine's files.
class Places {
 public:
  /// A file that is gone, or has changed since it was recorded, gives only its name and the
  /// address.
  Place find(const trace::Site& site);

 private:
  class Module;
  std::map<std::string, std::shared_ptr<Module>> modules_;
};

}  // namespace clbench::validate
