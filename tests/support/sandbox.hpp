#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/file.hpp"

namespace clbench::testing {

/// What a finished process left.
struct Finished {
  int status = 0;  ///< its exit code, or 128 plus its signal
  std::string out;
  std::string err;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// A folder in which a test runs the real `bench`, as a user would.
class Sandbox {
 public:
  const std::filesystem::path& path() const { return folder_.path(); }
  void write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;

  /// Runs a shell command here, with the build folder first on PATH.
  Finished shell(const std::string& command) const;
  Finished bench(const std::vector<std::string>& arguments) const;

  /// The rows of `bench run --format json` with these arguments.
  nlohmann::json run(std::vector<std::string> arguments) const;

 private:
  TemporaryFolder folder_;
  TemporaryFolder captures_;
};

/// `[[driver]]` entries for bench.toml.
std::string pocl_driver(const std::string& name = "pocl");
std::string oclgrind_driver();
/// PoCL behind the quirk driver; `quirks` is its QUIRKS variable.
std::string quirk_driver(const std::string& quirks, const std::string& name = "quirk");

}  // namespace clbench::testing
