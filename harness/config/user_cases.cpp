#include "harness/config/user_cases.hpp"

#include <fmt/format.h>
#include <glob.h>

#include <map>
#include <set>

#include "harness/capture/recording/cases.hpp"
#include "support/file.hpp"
#include "support/text.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/piglit/kernel_case.hpp"

namespace clbench::config {
namespace {

namespace fs = std::filesystem;

/// A `**/` in a pattern reaches this many folders deep.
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

/// Calls `add(file, suites)` for each file that matches. A case's id is `family` and the file's
/// stem, so two files may not share a stem.
template <class Add>
void for_each_file(const Settings& settings, const std::vector<FileSettings>& patterns,
                   const char* family, Add add) {
  const fs::path folder = glob_escaped(settings.file.parent_path());
  std::map<std::string, fs::path> file_of;
  for (const FileSettings& entry : patterns) {
    std::set<fs::path> files;
    const bool from_home = entry.pattern.starts_with("~/");
    add_matches(from_home ? glob_escaped(with_home("~")) + entry.pattern.substr(1)
                          : (folder / entry.pattern).string(),
                files);
    if (files.empty())
      throw InputError(fmt::format("{}: no file matches '{}'", entry.place, entry.pattern));
    for (const fs::path& file : files) {
      const auto [known, fresh] = file_of.emplace(file.stem(), file);
      if (fresh) add(file, entry.suites);
      if (std::error_code unreadable;
          known->second != file && !fs::equivalent(known->second, file, unreadable)) {
        throw InputError(fmt::format("{}: {} and {} would both be {}/{}; rename one", entry.place,
                                     known->second.string(), file.string(), family, known->first));
      }
    }
  }
}

/// The case's files are read at once, since impossible parameters are a mistake in the settings.
Case workload_case(const CaseSettings& entry) {
  const auto refusal = [&](const std::string& key, const char* cause) {
    return InputError(fmt::format("{}: {}: {}",
                                  entry.places.at(entry.places.contains(key) ? key : ""),
                                  entry.test.id, cause));
  };
  try {
    Case test = entry.test;
    Planner planner =
        workloads::planner_of(workloads::workload_called(test.family), test.parameters);
    planner(DeviceFacts{});
    test.open = [planner] { return planner; };
    return test;
  } catch (const ParameterError& error) {
    throw refusal(error.key(), error.what());
  } catch (const InputError& error) {
    throw refusal("", error.what());
  }
}

}  // namespace

Case command_case(const CommandSettings& entry) {
  Planner planner = [command = entry.command](const DeviceFacts&) { return command; };
  return {.id = "command/" + entry.name,
          .family = "command",
          .parameters = {{"name", entry.name}, {"argv", shell_words(entry.command.argv)}},
          .suites = entry.suites,
          .open = [planner] { return planner; },
          .chooses_device = true,
          .has_parts = true};
}

std::vector<Case> user_cases(const Settings& settings) {
  std::vector<Case> cases;
  for_each_file(settings, settings.kernels, "kernel",
                [&](const fs::path& file, const auto& suites) {
                  cases.push_back(workloads::piglit::kernel_case(file, suites));
                });
  for_each_file(
      settings, settings.recordings, "recording", [&](const fs::path& file, const auto& suites) {
        std::ranges::move(recording::listed_cases(file, suites), std::back_inserter(cases));
      });
  for (const CaseSettings& entry : settings.cases) cases.push_back(workload_case(entry));
  for (const CommandSettings& entry : settings.commands) cases.push_back(command_case(entry));
  return cases;
}

std::vector<Case> all_cases(const Settings& settings) {
  std::vector<Case> cases = workloads::built_in_cases();
  const std::vector<Case> own = user_cases(settings);
  std::erase_if(cases,
                [&](const Case& test) { return std::ranges::count(own, test.id, &Case::id) != 0; });
  cases.insert(cases.end(), own.begin(), own.end());
  return cases;
}

}  // namespace clbench::config
