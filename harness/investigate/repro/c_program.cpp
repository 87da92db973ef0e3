#include "harness/investigate/repro/c_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "harness/investigate/repro/c_calls.hpp"
#include "harness/investigate/repro/c_literals.hpp"
#include "harness/run/drivers/driver.hpp"
#include "plans/build_options.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace clbench::repro {

/// Every file under runtime/.
std::span<const EmbeddedFile> repro_runtime_files();

namespace {

constexpr std::string_view c_program_head =
    R"(/* Reproduces an OpenCL failure: clbench signature {id}.

     cc repro.c -lOpenCL -o repro && ./repro [DEVICE NUMBER]
   For Apple's OpenCL, -framework OpenCL takes the place of -lOpenCL.

   Exit status: 0 pass, 1 wrong result, 2 cannot run, 3 build error, 4 API error, 5 crash, 6 hang.
   REPRO_TIMEOUT sets the seconds that count as a hang; 0 runs in one process, for a debugger.
   The case itself is reproduce(). */

#define SEEN_PLATFORM {platform}
#define SEEN_DEVICE {device}
#define SEEN_VERSION {version}
#define SEEN_TYPE CL_DEVICE_TYPE_{type}
#define TIMEOUT_SECONDS {timeout}
#define RUNS_EXIT_HANDLERS {exits:d}
#define CL_TARGET_OPENCL_VERSION 300
)";

std::string c_name(const std::string& name) { return c_text(printable_line(name)); }

const char* c_device_type(const std::string& type) {
  if (type == "cpu") return "CPU";
  if (type == "gpu") return "GPU";
  return type == "accelerator" ? "ACCELERATOR" : "ALL";
}

/// Returns the helpers whose names `code` holds, and those that they need in turn.
std::string helpers_for(const std::string& code) {
  constexpr std::string_view mark = "// helper: ";
  const std::vector<std::string_view> used = identifiers_in(code);
  std::set<std::string_view> wanted(used.begin(), used.end());
  std::string_view rest = embedded_text(repro_runtime_files(), "helpers.c");
  std::string helpers;
  for (std::size_t at = 0; (at = rest.rfind(mark)) != std::string_view::npos;
       rest = rest.substr(0, at)) {
    const std::string_view helper = rest.substr(at + mark.size());
    const std::size_t end_of_names = helper.find('\n');
    const auto is_wanted = [&](std::string_view name) { return wanted.contains(name); };
    if (std::ranges::none_of(identifiers_in(helper.substr(0, end_of_names)), is_wanted)) continue;
    const std::string_view text = trimmed(helper.substr(end_of_names));
    for (const std::string_view name : identifiers_in(text)) wanted.insert(name);
    helpers.insert(0, fmt::format("{}\n\n", text));
  }
  return helpers;
}

}  // namespace

bool stands_alone(const Plan& plan) {
  return std::ranges::none_of(plan.programs, has_binary) &&
         std::ranges::none_of(plan.steps, [](const Step& step) {
           return std::holds_alternative<LibraryCall>(step);
         });
}

std::string c_program(const std::string& id, CScript& script, const Target& target,
                      double timeout_seconds) {
  const auto [definitions, functions] = c_calls(script);
  const std::string head = fmt::format(
      c_program_head, fmt::arg("id", id), fmt::arg("platform", c_name(target.driver.platform)),
      fmt::arg("version", c_name(target.driver.version)),
      fmt::arg("device", c_name(target.device.name)),
      fmt::arg("type", c_device_type(target.device.type)), fmt::arg("timeout", timeout_seconds),
      fmt::arg("exits", script.runs_exit_handlers));
  // Only the functions of extensions, among the definitions, use helpers. A kernel's text does not.
  const std::string users =
      functions + " same" +
      (definitions.find("#define cl") == std::string::npos ? "" : definitions);
  return fmt::format("{}\n{}\n{}{}{}\n{}", head, embedded_text(repro_runtime_files(), "preamble.c"),
                     helpers_for(users), definitions, functions,
                     embedded_text(repro_runtime_files(), "main.c"));
}

std::optional<Status> status_of_repro_exit(int exit_code) {
  // As the enum in runtime/preamble.c has them.
  constexpr std::array<std::optional<Status>, 7> statuses{
      Status::pass,      Status::wrong, std::nullopt,   Status::build_error,
      Status::api_error, Status::crash, Status::timeout};
  const auto index = static_cast<std::size_t>(exit_code);
  return index < statuses.size() ? statuses[index] : std::nullopt;
}

const char* link_flags(const DriverBuild& driver) {
  return drivers::is_framework(driver.library) ? "-framework OpenCL" : "-lOpenCL";
}

}  // namespace clbench::repro
