#include "harness/investigate/repro/c_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/investigate/repro/c_literals.hpp"
#include "harness/investigate/repro/c_steps.hpp"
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
   The case itself is reproduce(), at the end. */

#define SEEN_PLATFORM {platform}
#define SEEN_DEVICE {device}
#define SEEN_VERSION {version}
#define SEEN_TYPE CL_DEVICE_TYPE_{type}
#define TIMEOUT_SECONDS {timeout}
#define CL_TARGET_OPENCL_VERSION {opencl}
)";

std::string c_name(const std::string& name) { return c_text(printable_line(name)); }

const char* c_device_type(const std::string& type) {
  if (type == "cpu") return "CPU";
  if (type == "gpu") return "GPU";
  return type == "accelerator" ? "ACCELERATOR" : "ALL";
}

}  // namespace

bool stands_alone(const Plan& plan) {
  return std::ranges::none_of(plan.programs, has_binary) &&
         std::ranges::none_of(plan.steps, [](const Step& step) {
           return std::holds_alternative<LibraryCall>(step);
         });
}

std::string c_program(const std::string& id, const Plan& plan, const Failure& failure,
                      const Target& target, double timeout_seconds) {
  const CSteps steps = c_steps(plan, failure);
  std::string text = fmt::format(
      c_program_head, fmt::arg("id", id), fmt::arg("platform", c_name(target.driver.platform)),
      fmt::arg("version", c_name(target.driver.version)),
      fmt::arg("device", c_name(target.device.name)),
      fmt::arg("type", c_device_type(target.device.type)), fmt::arg("timeout", timeout_seconds),
      fmt::arg("opencl", steps.needs.contains("svm") || steps.needs.contains("spirv") ? 300 : 120));

  // Each part may use those before it.
  for (const std::string part :
       {"common", "source", "spirv", "build", "link", "finish", "launch", "memory", "input",
        "buffer", "image", "svm", "sampler", "half", "random", "expect", "prints"}) {
    if (part != "common" && !steps.needs.contains(part)) continue;
    text += fmt::format("\n{}", embedded_text(repro_runtime_files(), part + ".c"));
  }
  return text + steps.text;
}

std::optional<Status> status_of_repro_exit(int exit_code) {
  // As the enum in runtime/common.c has them.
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
