#include "results/report/views/workarounds.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include "results/report/format.hpp"
#include "support/text.hpp"

namespace clbench::report {

std::string workaround_line(const Workaround& workaround) {
  if (const auto& local = workaround.local_size)
    return local->empty() ? "local_work_size = NULL"
                          : fmt::format("local_work_size = {{{}}}", fmt::join(*local, ", "));
  if (workaround.env.empty()) return workaround.options;
  std::string line = "export";
  for (const auto& [name, value] : workaround.env)
    line += fmt::format(" {}={}", name, shell_quoted(value));
  return line;
}

Document workarounds_document(const std::vector<Workaround>& workarounds) {
  Table table({{"workaround"},
               {"where"},
               {"passes", Align::right},
               {"time", Align::right},
               {"cost", Align::right},
               {"what it does"}});
  for (const Workaround& one : workarounds) {
    table.add_row({workaround_line(one),
                   one.local_size    ? "the launch"
                   : one.env.empty() ? "build options"
                                     : "the shell",
                   std::to_string(one.passes), one.time_ns ? format_duration(*one.time_ns) : "",
                   one.slowdown ? fmt::format("{:.2f}x", *one.slowdown) : "", one.effect});
  }
  Document document;
  document.table(std::move(table), "Workarounds, cheapest first");
  if (std::ranges::any_of(workarounds, [](const Workaround& one) { return one.env.size() > 1; }))
    document.line(
        "A cached kernel keeps its bug, so these turn the driver's cache off too. Once you have "
        "emptied that cache, you can leave it on. If the program keeps binaries of its own, delete "
        "those.");
  if (workarounds.empty())
    document.line(
        "No workaround was found: it fails under each option and variable that was tried.");
  return document;
}

}  // namespace clbench::report
