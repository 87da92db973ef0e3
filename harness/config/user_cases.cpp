#include "harness/config/user_cases.hpp"

#include <fmt/format.h>
#include <glob.h>

#include <map>
#include <set>

#include "support/text.hpp"
#include "workloads/catalogue.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

/// How many folders deep `**/` reaches.
constexpr int max_glob_depth = 16;

void add_matches(const std::string& pattern, std::set<fs::path>& files) {
  if (const auto deep = pattern.find("**/"); deep != std::string::npos) {
    std::string start = pattern.substr(0, deep);
    for (int depth = 0; depth <= max_glob_depth; ++depth, start += "*/") {
      add_matches(start + pattern.substr(deep + 3), files);
    }
    return;
  }
  glob_t matches{};
  glob(pattern.c_str(), 0, nullptr, &matches);
  for (const char* path : std::span(matches.gl_pathv, matches.gl_pathc)) {
    if (!fs::is_directory(path)) files.insert(fs::path(path).lexically_normal());
  }
  globfree(&matches);
}

std::vector<Case> kernel_cases(const Settings& settings) {
  const fs::path folder = glob_escaped(settings.file.parent_path());
  std::vector<Case> cases;
  std::map<std::string, fs::path> file_of;
  for (const KernelSettings& kernels : settings.kernels) {
    std::set<fs::path> files;
    add_matches(folder / kernels.pattern, files);
    if (files.empty()) {
      throw InputError(fmt::format("{}: no file matches '{}'", kernels.place, kernels.pattern));
    }
    for (const fs::path& file : files) {
      const std::string id = "kernel/" + file.stem().string();
      const auto [known, fresh] = file_of.emplace(id, file);
      if (fresh) cases.push_back({id, "kernel", {{"file", file.string()}}, kernels.suites});
      if (known->second != file) {
        throw InputError(fmt::format("{}: {} and {} would both be {}; rename one", kernels.place,
                                     known->second.string(), file.string(), id));
      }
    }
  }
  return cases;
}

void require_possible(const CaseSettings& entry) {
  const auto refusal = [&](const std::string& key, const char* cause) {
    return InputError(fmt::format("{}: {}: {}",
                                  entry.places.at(entry.places.contains(key) ? key : ""),
                                  entry.test.id, cause));
  };
  try {
    recipe_for(entry.test, DeviceFacts{});
  } catch (const ParameterError& error) {
    throw refusal(error.key(), error.what());
  } catch (const InputError& error) {
    throw refusal("", error.what());
  }
}

}  // namespace

std::vector<Case> user_cases(const Settings& settings) {
  std::vector<Case> cases = kernel_cases(settings);
  for (const CaseSettings& entry : settings.cases) {
    require_possible(entry);
    cases.push_back(entry.test);
  }
  for (const CommandSettings& command : settings.commands) {
    cases.push_back(
        {"command/" + command.name, "command", {{"name", command.name}}, command.suites});
  }
  return cases;
}

}  // namespace clbench
