#include "harness/judge/setup/loaders.hpp"

#include <set>

#include "harness/judge/setup/paths.hpp"
#include "harness/run/drivers/host.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

namespace fs = std::filesystem;

/// Loaders differ in their folder and in the variables that they obey, and packagers change both.
/// The strings in the loader's own file tell.
void read_places(Loader& loader, const LoadTester& tester) {
  const std::string bytes = start_of(loader.file, max_input_bytes);
  const auto mentions = [&](const char* text) { return bytes.find(text) != std::string::npos; };
  const auto obeyed = [&](const char* name) {
    return mentions(name) ? value_of(tester.environment, name) : "";
  };
  loader.is_ocl_icd = mentions("clGetICDLoaderInfoOCLICD") && mentions("OCL_ICD_PLATFORM_SORT");
  loader.has_layers = mentions("OPENCL_LAYERS");
  const std::string ending = "/OpenCL/vendors";
  if (const std::size_t at = bytes.find(ending); at != std::string::npos) {
    const std::size_t start = bytes.find('/', bytes.rfind('\0', at) + 1);
    loader.default_folder = bytes.substr(start, at - start) + ending;
  }
  fs::path place = obeyed("OPENCL_VENDOR_PATH");
  if (place.empty()) place = loader.default_folder;
  if (const fs::path chosen = obeyed("OCL_ICD_VENDORS"); !chosen.empty())
    place = chosen.extension() == ".icd" && is_present(place / chosen) ? place / chosen : chosen;
  if (!place.empty())
    loader.places.push_back(is_present(tester.folder / place) ? tester.folder / place : place);
  // The loader in pyopencl's wheels also looks there.
  if (const fs::path home = obeyed("PYOPENCL_HOME"); !home.empty())
    loader.places.push_back(home / ".libs");
  const std::string libraries = obeyed("OCL_ICD_FILENAMES");
  for (const auto library : split(libraries, ":")) loader.places.emplace_back(library);
}

}  // namespace

std::string usual_loader_name() {
  const std::string framework = drivers::system_conventions().framework;
  return framework.empty() ? "libOpenCL.so.1" : framework;
}

Loader examine_loader(const LoadTester& tester, const std::string& name) {
  Loader loader{.test = tester.test_loader(name)};
  if (loader.test.loader_file.empty()) return loader;
  loader.file = (tester.folder / loader.test.loader_file).lexically_normal();
  read_places(loader, tester);
  const fs::path prefix = resolved(loader.file).parent_path().parent_path();
  if (is_present(prefix / "conda-meta")) loader.conda_prefix = prefix;
  return loader;
}

std::vector<Loader> examine_environment_loaders(const LoadTester& tester, const Known& known,
                                                const Loader& usual) {
  std::vector<Loader> loaders;
  for (const fs::path& file : matching_files(known.environment_loaders, "/", tester.environment)) {
    if (resolved(file) != resolved(usual.file)) loaders.push_back(examine_loader(tester, file));
  }
  return loaders;
}

std::vector<fs::path> other_loaders(const Known& known, const fs::path& root,
                                    const Properties& environment, const Loader& usual) {
  std::vector<fs::path> files = matching_files(known.system_loaders, root);
  for (const fs::path& file : matching_files(known.environment_loaders, root, environment))
    files.push_back(file);
  const std::string library_path = value_of(environment, "LD_LIBRARY_PATH");
  for (const fs::path folder : split(library_path, ":")) files.push_back(folder / "libOpenCL.so.1");
  std::set<fs::path> seen{resolved(usual.file)};
  std::erase_if(files, [&](const fs::path& file) {
    return !is_present(file) || !seen.insert(resolved(file)).second;
  });
  return files;
}

}  // namespace clbench::setup
