#include "harness/judge/reference/macros.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <set>
#include "plans/build_options.hpp"
#include "plans/tokens.hpp"
#include "support/text.hpp"

namespace clbench::referee {
namespace {

bool has_no_small_letter(std::string_view name) {
  return std::ranges::none_of(name, [](unsigned char letter) { return std::islower(letter) != 0; });
}

/// Whether an implementation could own the name, as opposed to standing in for a built-in function.
bool is_reserved(std::string_view name) {
  return name.starts_with("cl_") || name.starts_with("cles_") || name.starts_with("CL_VERSION_") ||
         name.starts_with("FP_FAST_") || name.starts_with("FP_ILOGB") ||
         name.starts_with("__opencl_c_") || (name.starts_with("__") && has_no_small_letter(name));
}

void add_candidates(std::string_view text, std::set<std::string>& names) {
  const std::vector<Token> tokens = tokens_of(text);
  bool in_condition = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (!token.in_directive || token.starts_directive) in_condition = false;
    if (token.kind == Token::Kind::word && (in_condition || is_reserved(token.text)))
      names.emplace(token.text);
    if (at > 0 && tokens[at - 1].starts_directive)
      in_condition = token.text.starts_with("if") || token.text == "elif";
  }
  for (const char* own : {"defined", "__LINE__", "__FILE__", "__COUNTER__", "__DATE__", "__TIME__",
                          "__VA_ARGS__", "__VA_OPT__"})
    names.erase(own);
  std::erase_if(names, [](const std::string& name) {
    return name.starts_with("__has_") || name.starts_with("__is_");
  });
}

std::set<std::string> candidates_in(Program program) {
  std::set<std::string> names;
  for (const Program* unit : sources_of(program)) {
    add_candidates(unit->source, names);
    add_candidates(unit->options, names);
  }
  return names;
}

/// The kernel writes a line for each macro that is defined: its name, and its value in brackets.
Plan macro_probe(const std::set<std::string>& names, const std::string& options) {
  std::string source =
      "#define CLBENCH_QUOTED(x) #x\n#define CLBENCH_TEXT(x) CLBENCH_QUOTED((x))\n"
      "__constant char clbench_macros[] =\n";
  for (const std::string& name : names)
    source += fmt::format("#ifdef {0}\n\"{0} \" CLBENCH_TEXT({0}) \"\\n\"\n#endif\n", name);
  const std::size_t bytes = 256 * names.size();
  source += fmt::format(R"("\n";
__kernel void clbench_probe(__global char* clbench_out) {{
  for (uint clbench_i = 0; clbench_i < sizeof(clbench_macros) && clbench_i < {}; ++clbench_i)
    clbench_out[clbench_i] = clbench_macros[clbench_i];
}}
)",
                        bytes);
  return {.programs = {{source, options}},
          .buffers = {{.bytes = bytes, .contents = Literal{{0}}}},
          .steps = {Launch{.kernel = "clbench_probe", .arguments = {BufferId{0}}, .global = {1}}}};
}

/// Returns nothing unless the probe wrote what it should, which a faulty driver may not have.
std::optional<Macros> macros_in(const Observation& probe, const std::set<std::string>& names) {
  if (probe.failure) return std::nullopt;
  const Bytes memory = memory_of(probe.buffers.at(0));
  const std::string text(memory.begin(), std::ranges::find(memory, 0));
  if (!text.ends_with('\n')) return std::nullopt;
  Macros macros;
  for (const std::string_view line : split(text, "\n")) {
    if (line.empty()) continue;
    const std::size_t gap = line.find(" (");
    const std::string name(line.substr(0, gap));
    if (gap == std::string_view::npos || !line.ends_with(')') || !names.contains(name))
      return std::nullopt;
    macros[name] = trimmed(line.substr(gap + 2, line.size() - gap - 3));
  }
  return macros;
}

bool is_integer_text(std::string_view value) {
  return !value.empty() && value.find_first_not_of("0123456789-()uUlL ") == std::string_view::npos;
}

}  // namespace

std::string macro_directives(const Macros& from, const Macros& to) {
  std::string directives;
  for (const auto& [name, value] : from) {
    if (!to.contains(name)) directives += fmt::format("#undef {}\n", name);
  }
  for (const auto& [name, value] : to) {
    const auto old = from.find(name);
    // Any other value may be made of names that only the device's own headers declare.
    if (old == from.end() ? is_integer_text(value) || value.empty() || is_reserved(name) ||
                                has_no_small_letter(name)
                          : is_integer_text(value) && old->second != value)
      directives += fmt::format("#undef {0}\n#define {0} {1}\n", name,
                                is_integer_text(value) || value.empty() ? value : "1");
  }
  return directives;
}

bool tests_macros(const Program& program) { return !candidates_in(program).empty(); }

std::string macros_as_on(DevicePool& pool, const PoolDevice& device, Program program) {
  const std::set<std::string> names = candidates_in(program);
  if (names.empty()) return {};
  const Plan probe = macro_probe(names, sources_of(program).front()->options);
  const auto own = macros_in(pool.simulate(probe, {}), names);
  const auto theirs = macros_in(pool.run(device, probe), names);
  return own && theirs ? macro_directives(*own, *theirs) : "";
}

}  // namespace clbench::referee
