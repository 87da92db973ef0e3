#include "harness/investigate/shrink/tools.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include "harness/investigate/shrink/code.hpp"
#include "harness/investigate/shrink/layout.hpp"
#include "harness/run/drivers/simulator.hpp"
#include "harness/run/supervisor/child.hpp"
#include "plans/build_options.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::shrink {
namespace {

std::optional<std::string> filtered(supervisor::Supervisor& supervisor,
                                    std::vector<std::string> argv, std::string_view text) {
  const TemporaryFolder folder(supervisor.scratch());
  write_file(folder.path() / "kernel.c", text);
  argv.emplace_back("kernel.c");
  supervisor::ProcessEnd end =
      supervisor::Child(supervisor, {.argv = supervisor::searched_on_path(argv),
                                     .environment = supervisor::own_environment(),
                                     .folder = folder.path(),
                                     .trace = false,
                                     .keep_stdout = true})
          .wait();
  return end.cause == supervisor::ProcessEnd::Cause::exited && end.exit_code == 0
             ? std::optional(std::move(end.kept_stdout))
             : std::nullopt;
}

}  // namespace

void require_tools() {
  if (const std::string problem = drivers::simulator_problem(); !problem.empty())
    throw InputError(problem);
}

bool is_installed(const std::string& program) {
  const std::string path = supervisor::own_environment()["PATH"];
  return std::ranges::any_of(split(path, ":"), [&](const std::filesystem::path& folder) {
    return access((folder / program).c_str(), X_OK) == 0;
  });
}

std::string formatted(supervisor::Supervisor& supervisor, std::string_view source) {
  const Code code = code_of(source);
  const auto text = filtered(supervisor, {"clang-format", "--style=LLVM"}, text_of(code));
  if (!text) return laid_out(code);
  std::string lines;
  for (const std::string_view line : split(*text, "\n")) lines.append(line).push_back('\n');
  return lines;
}

std::optional<std::string> preprocessed(supervisor::Supervisor& supervisor, const Program& program,
                                        const DeviceFacts& device) {
  std::vector<std::string> argv{"cc",
                                "-E",
                                "-P",
                                "-undef",
                                "-nostdinc",
                                "-w",
                                "-D__ENDIAN_LITTLE__",
                                "-D__OPENCL_C_VERSION__=120",
                                "-DCL_VERSION_1_0=100",
                                "-DCL_VERSION_1_1=110",
                                "-DCL_VERSION_1_2=120",
                                fmt::format("-D__OPENCL_VERSION__={}0", device.opencl_version)};
  for (const std::string& extension : device.extensions)
    argv.push_back(fmt::format("-D{0}={0}", extension));
  for (const BuildOption& option : split_options(program.options)) {
    if (option.name == "-D") argv.push_back("-D" + option.value);
  }
  return filtered(supervisor, std::move(argv), program.source);
}

}  // namespace clbench::shrink
