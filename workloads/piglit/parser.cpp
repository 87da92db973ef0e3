#include "workloads/piglit/parser.hpp"

#include <fmt/format.h>
#include <regex.h>
#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "plans/build_options.hpp"
#include "plans/includes.hpp"
#include "support/file.hpp"
#include "support/text.hpp"
#include "workloads/piglit/spirv.hpp"
#include "workloads/piglit/test_section.hpp"

namespace clbench::workloads::piglit {
namespace {

/// What `[config]` says besides what goes straight into the ProgramTest.
struct Config {
  KernelTest defaults;
  int most_c_version = 99;
  std::optional<Entry> program_file;
  std::vector<Entry> constants;
};

std::string checked_regex(const Entry& entry) {
  if (!regex_finds(entry.text(), "").has_value()) {
    throw LineError(entry.key.line, cited(entry.text()) + " is not a POSIX regular expression");
  }
  return entry.text();
}

void append_words(const Entry& entry, std::vector<std::string>& list) {
  for (const Word& word : entry.words) list.emplace_back(word.text);
}

void read_config_key(const Entry& entry, ProgramTest& parsed, Config& config) {
  const Word& key = entry.key;
  const auto version = [&] { return static_cast<int>(entry.only_word().count(10, 99)); };
  if (key.is("clc_version_min")) {
    parsed.needs.least_c_version = version();
  } else if (key.is("clc_version_max")) {
    config.most_c_version = version();
  } else if (key.is("require_device_extensions")) {
    append_words(entry, parsed.needs.device_extensions);
  } else if (key.is("require_device_features")) {
    append_words(entry, parsed.needs.device_features);
  } else if (key.is("require_platform_extensions")) {
    append_words(entry, parsed.needs.platform_extensions);
  } else if (key.is("device_regex")) {
    parsed.needs.device_regex = checked_regex(entry);
  } else if (key.is("platform_regex")) {
    parsed.needs.platform_regex = checked_regex(entry);
  } else if (key.is("need_image_support")) {
    parsed.needs.images = entry.only_word().flag();
  } else if (key.is("build_options")) {
    parsed.program.options = entry.text();
  } else if (key.is("expect_build_fail")) {
    parsed.program.must_fail = entry.only_word().flag();
  } else if (key.is("program_source_file") || key.is("program_binary_file")) {
    if (config.program_file) throw LineError(key.line, "a test has only one program");
    config.program_file = entry;
  } else if (key.is("spec_constant")) {
    config.constants.push_back(entry);
  } else if (!read_launch_key(entry, config.defaults)) {
    throw unknown_key(entry,
                      {"clc_version_min", "clc_version_max", "require_device_extensions",
                       "require_device_features", "require_platform_extensions", "device_regex",
                       "platform_regex", "need_image_support", "build_options", "expect_build_fail",
                       "program_source_file", "program_binary_file", "spec_constant"});
  }
}

/// A compiler takes its newest 1.x unless told otherwise. The option does not depend on the
/// device, so that one file has one fingerprint on all drivers.
void choose_language(ProgramTest& parsed, int most_version) {
  std::string& options = parsed.program.options;
  const int least = parsed.needs.least_c_version;
  if (has_option(options, "-cl-std") || (least < 20 && most_version != 11)) return;
  const int version = least >= 20 ? least : most_version;
  options +=
      fmt::format("{}-cl-std=CL{}.{}", options.empty() ? "" : " ", version / 10, version % 10);
}

std::string named_program(const Entry& entry, const std::filesystem::path& file,
                          const std::string& options) {
  std::string name = entry.text();
  if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  name = with_home(name);
  try {
    if (entry.key.is("program_binary_file")) return read_spirv(file.parent_path() / name);
    return with_headers(read_text(file.parent_path() / name), file.parent_path() / name, options);
  } catch (const InputError& error) {
    throw LineError(entry.key.line, error.what());
  }
}

/// Without OpenCL 2.0's uneven groups, every driver would be blamed for refusing the launch.
void require_whole_groups(const KernelTest& test, const std::string& options) {
  if (requested_c_version(options) >= 20) {
    return;
  }
  for (std::size_t axis = 0; axis < test.local.size(); ++axis) {
    if (test.global[axis] % test.local[axis] == 0) continue;
    throw LineError(test.line, fmt::format("global_size {} is not a multiple of local_size {}",
                                           test.global[axis], test.local[axis]));
  }
}

/// A mistyped name would be the driver's CL_INVALID_KERNEL_NAME. Only a name that the preprocessor
/// cannot have made is refused.
void require_kernel(const KernelTest& test, const Program& program) {
  if (program.is_spirv) {
    if (std::ranges::count(spirv_kernels(program.source), test.kernel) > 0) return;
    throw LineError(test.line, "the module has no kernel " + cited(test.kernel));
  }
  std::string_view code = program.source;
  if (const auto end = code.find("!*/"); end != std::string_view::npos) {
    // The header names the kernel too.
    if (code.substr(0, code.rfind("/*!", end)).find(test.kernel) != std::string_view::npos) return;
    code.remove_prefix(end);
  }
  for (const char* sign : {test.kernel.c_str(), "##", "include", "\\\n"}) {
    if (code.find(sign) != std::string_view::npos ||
        program.options.find(sign) != std::string::npos)
      return;
  }
  throw LineError(test.line, "the program has no kernel " + cited(test.kernel));
}

void read_directive(const Word& directive, ProgramTest& parsed) {
  const std::string_view verb = directive.text.substr(0, directive.text.find_first_of(" \t"));
  const std::string_view line = trimmed(directive.text.substr(verb.size()));
  if (directive.is("timed")) {
    parsed.timed = true;
  } else if (Word{verb}.is("prints") && !line.empty()) {
    parsed.prints.emplace_back(line);
  } else {
    throw LineError(
        directive.line,
        "expected '# clbench: timed' or '# clbench: prints TEXT', not " + cited(directive.text));
  }
  if (parsed.tests.empty()) {
    throw LineError(directive.line,
                    parsed.timed ? "there is no [test] to time" : "there is no [test] to print it");
  }
}

ProgramTest parse_text(std::string_view text, const std::filesystem::path& file) {
  const bool is_source = !boost::iequals(file.extension().string(), ".program_test");
  const Outline outline = is_source ? outline_of_header(text) : outline_of(text);
  ProgramTest parsed;
  Config config;
  for (const Section& section : outline.sections) {
    const bool first = &section == &outline.sections.front();
    if (first && section.name.is("config")) {
      for (const Entry& entry : section.entries) read_config_key(entry, parsed, config);
      choose_language(parsed, config.most_c_version);
    } else if (!first && section.name.is("test")) {
      if (parsed.program.must_fail) {
        throw LineError(section.name.line, "a program that must not build can have no [test]");
      }
      parsed.tests.push_back(parse_kernel_test(section, config.defaults));
      require_whole_groups(parsed.tests.back(), parsed.program.options);
    } else {
      throw LineError(section.name.line,
                      fmt::format("expected [{}], not the section {}", first ? "config" : "test",
                                  cited(section.name.text)));
    }
  }
  for (const Word& directive : outline.directives) read_directive(directive, parsed);

  const std::string& options = parsed.program.options;
  if (int{is_source} + int{outline.source.has_value()} + int{config.program_file.has_value()} !=
      1) {
    throw LineError(config.program_file ? config.program_file->key.line : 1,
                    "a test needs exactly one program: a .cl file's own code, [program source] "
                    "or a program_source_file or program_binary_file");
  }
  if (config.program_file) {
    parsed.program.source = named_program(*config.program_file, file, options);
    parsed.program.is_spirv = config.program_file->key.is("program_binary_file");
  } else if (outline.source) {
    // Blank lines make the compiler's line numbers the file's.
    const std::string source =
        std::string(outline.source->line - 1, '\n').append(outline.source->text);
    parsed.program.source = with_headers(source, file, options);
  } else {
    parsed.program.source = with_headers(text, file, options);
  }
  if (parsed.program.source.find_first_not_of(" \t\n") == std::string::npos) {
    throw LineError(1, "the program is empty");
  }
  for (const Entry& entry : config.constants) add_spec_constant(entry, parsed.program);
  for (const KernelTest& test : parsed.tests) require_kernel(test, parsed.program);
  return parsed;
}

}  // namespace

ProgramTest parse_program_test(std::string_view text, const std::filesystem::path& file) {
  try {
    return parse_text(text, file);
  } catch (const LineError& error) {
    throw InputError(fmt::format("{}:{}: {}", file.string(), error.line, error.what()));
  }
}

std::optional<bool> regex_finds(const std::string& regex, const std::string& text) {
  regex_t compiled;
  if (regcomp(&compiled, regex.c_str(), REG_EXTENDED | REG_NOSUB) != 0) return std::nullopt;
  const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

}  // namespace clbench::workloads::piglit
