// OpenCL 1.2 requires `-I dir`, and says nothing of quotes, spaces or encodings.

#include <fmt/format.h>

#include <algorithm>

#include "support/file.hpp"
#include "workloads/probes/api/fixture.hpp"
#include "workloads/probes/api/probes.hpp"

namespace clbench::workloads::probes {
namespace {

constexpr const char* including_source =
    "#include \"probe_answer.h\"\nkernel void answer(global uint* out) { *out = ANSWER; }";
constexpr const char* no_path_advice = "or put the header's text in the source";

/// Makes the folder `name` with the header in it. Its path is absolute, as programs' are, unless
/// the working folder's own name would spoil the probe.
std::string folder_with_header(const std::string& name) {
  write_file(std::filesystem::path(name) / "probe_answer.h",
             fmt::format("#define ANSWER {}\n", the_answer));
  const std::string here = std::filesystem::current_path().string();
  const bool plain = std::ranges::all_of(here, [](unsigned char letter) {
    return letter < 0x80 && (std::isalnum(letter) != 0 || std::strchr("/._-", letter) != nullptr);
  });
  return plain ? here + "/" + name : name;
}

bool finds_header(const Fixture& fixture, const cl::Device& device, const std::string& options) {
  try {
    fixture.require_answer(fixture.build(including_source, options), device);
    return true;
  } catch (const opencl::CaseEnded& ended) {
    if (ended.failure.status != Status::build_error) throw;
    return false;
  }
}

}  // namespace

std::string include_plain(const ProbeContext& probe) {
  const Fixture fixture(probe);
  fixture.require_answer(fixture.build(including_source, "-I " + folder_with_header("plain")),
                         probe.device);
  return {};
}

std::string include_quoted(const ProbeContext& probe) {
  const std::string options = fmt::format("-I \"{}\"", folder_with_header("quoted"));
  if (finds_header(Fixture(probe), probe.device, options)) return {};
  return fmt::format("a header is not found through -I \"dir\"; leave the quotes out, {}",
                     no_path_advice);
}

std::string include_with_space(const ProbeContext& probe) {
  const Fixture fixture(probe);
  std::string folder = folder_with_header("two words");
  if (finds_header(fixture, probe.device, fmt::format("-I \"{}\"", folder))) return {};
  folder.insert(folder.rfind(' '), "\\");
  if (finds_header(fixture, probe.device, "-I " + folder)) {
    return "quotes do not protect a space in an -I path; put a backslash before the space";
  }
  return fmt::format(
      "an -I path cannot hold a space, quoted or escaped; use a symbolic link with a plain name, "
      "{}",
      no_path_advice);
}

std::string include_non_ascii(const ProbeContext& probe) {
  if (finds_header(Fixture(probe), probe.device, "-I " + folder_with_header("Tomáš"))) return {};
  return fmt::format(
      "an -I path cannot hold a non-ASCII letter; use a symbolic link with a plain name, {}",
      no_path_advice);
}

}  // namespace clbench::workloads::probes
