#include "harness/judge/setup/finding.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/setup/known.hpp"
#include "support/text.hpp"

namespace clbench::setup {
namespace {

std::string filled_in(const std::string& pattern, const Properties& values) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const auto& [name, value] : values) arguments.push_back(fmt::arg(name.c_str(), value));
  return fmt::vformat(pattern, arguments);
}

}  // namespace

Finding make_finding(const std::string& entry, Severity severity, const Properties& values) {
  const Properties wording = wording_of(entry);
  Properties quoted = values;
  for (auto& [name, value] : quoted) {
    if (name != "command") value = shell_quoted(value);
  }
  return {.kind = entry.substr(0, entry.find('/')),
          .severity = severity,
          .message = filled_in(wording.at("message"), values),
          .remedy = filled_in(wording.at("remedy"), quoted)};
}

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Severity::error, &Finding::severity) != 0;
}

}  // namespace clbench::setup
