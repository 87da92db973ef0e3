#include "harness/run/drivers/loaded.hpp"

#include "harness/run/supervisor/system.hpp"
#include "support/file.hpp"

namespace clbench::drivers {
namespace {

/// Few ICDs export the function that lists their platforms. A loader asks them for it by name.
bool is_icd(const std::filesystem::path& file) {
  return supervisor::exports(file, "clGetExtensionFunctionAddress") &&
         read_file(file, file_size(file)).find("clIcdGetPlatformIDsKHR") != std::string::npos;
}

}  // namespace

std::filesystem::path other_driver_among(const std::set<std::filesystem::path>& modules,
                                         const Driver& driver) {
  const bool has_own = modules.contains(driver.library_file);
  for (const std::filesystem::path& file : modules) {
    if (is_framework(file.string()) && !is_framework(driver.build.library)) return file;
    // One driver may stand on another.
    if (has_own && driver.files.contains(file)) continue;
    const bool is_loader = file.filename().string().starts_with("libOpenCL") ||
                           supervisor::exports(file, "clGetICDLoaderInfoOCLICD");
    if (is_loader || file.filename() == "libclbench-stand-in.so") continue;
    // It stands in the loader's place, as Oclgrind can. Beside the driver, it only traces calls.
    if (!has_own && supervisor::exports(file, "clEnqueueNDRangeKernel")) return file;
    if (is_icd(file)) return file;
  }
  return {};
}

}  // namespace clbench::drivers
