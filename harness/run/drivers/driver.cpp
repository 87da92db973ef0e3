#include "harness/run/drivers/driver.hpp"

#include "harness/run/drivers/host.hpp"
#include "harness/run/supervisor/process.hpp"
#include "support/file.hpp"

namespace clbench::drivers {

std::filesystem::path changed_file(const Driver& driver) {
  for (const auto& [file, stamp] : driver.files) {
    if (FileStamp(file) != stamp) return file;
  }
  return {};
}

Properties driver_environment(const Driver& driver, const std::filesystem::path& folder) {
  Properties environment = supervisor::own_environment();
  // A folder with one .icd file is the only form that ocl-icd and Khronos's loader both read.
  write_file(folder / "vendors/driver.icd", driver.build.library + '\n');
  environment["OCL_ICD_VENDORS"] = environment["OPENCL_VENDOR_PATH"] = folder / "vendors/";
  environment.erase("OCL_ICD_FILENAMES");
  // Without it, a failure of Apple's compiler service is only an error code.
  if (is_framework(driver.build.library)) environment["CL_LOG_ERRORS"] = "stdout";
  // Google Benchmark, in our worker too, would obey what was meant for some other program.
  std::erase_if(environment,
                [](const auto& variable) { return variable.first.starts_with("BENCHMARK_"); });

  create_directories(folder / "cache");
  for (const char* variable : cache_variables) environment[variable] = folder / "cache";
  create_directories(folder / "tmp");
  environment["TMPDIR"] = folder / "tmp";

  for (const auto& [name, value] : driver.build.environment) environment[name] = value;
  for (const auto& [name, value] : driver.credentials) environment[name] = value;
  if (!driver.prefix.empty()) {
    for (const auto& [name, subfolder] :
         {std::pair{system_conventions().library_path, "lib"}, {"PATH", "bin"}}) {
      std::string& paths = environment[name];
      paths.insert(0, (driver.prefix / subfolder).string() + (paths.empty() ? "" : ":"));
    }
  }
  return environment;
}

}  // namespace clbench::drivers
