#include "tests/support/sandbox.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>

#include "support/text.hpp"

namespace clbench::testing {

void Sandbox::write(const std::string& name, const std::string& content) const {
  write_file(path() / name, content);
}

std::string Sandbox::read(const std::string& name) const { return read_file(path() / name); }

Finished Sandbox::shell(const std::string& command) const {
  const auto out = captures_.path() / "out";
  const auto err = captures_.path() / "err";
  const int status =
      std::system(fmt::format("cd {} && export PATH={}:\"$PATH\" && {{ {}\n}} >{} 2>{} </dev/null",
                              shell_quoted(path().string()), shell_quoted(CLBENCH_BUILD_DIR),
                              command, shell_quoted(out.string()), shell_quoted(err.string()))
                      .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out),
          read_file(err)};
}

Finished Sandbox::bench(const std::vector<std::string>& arguments) const {
  std::string command = "bench";
  for (const auto& argument : arguments) command += " " + shell_quoted(argument);
  return shell(command);
}

nlohmann::json Sandbox::run(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"run", "--format", "json"});
  const Finished finished = bench(arguments);
  if (finished.out.empty() || finished.status > 2)
    throw std::runtime_error("bench run failed: " + finished.err);
  return finished.json().at("results");
}

std::string pocl_driver(const std::string& name) {
  return fmt::format("[[driver]]\nname = '{}'\nicd = '/etc/OpenCL/vendors/pocl.icd'\n", name);
}

std::string oclgrind_driver() {
  return "[[driver]]\nname = 'oclgrind'\nicd = '/usr/lib/oclgrind/liboclgrind-rt-icd.so'\n";
}

std::string quirk_driver(const std::string& quirks, const std::string& name) {
  return fmt::format(
      "[[driver]]\nname = '{}'\nicd = '{}/tests/libquirk-driver.so'\nenv = {{ QUIRKS = '{}' }}\n",
      name, CLBENCH_BUILD_DIR, quirks);
}

}  // namespace clbench::testing
