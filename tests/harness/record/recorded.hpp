#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace clbench::testing {

/// Records `words` into a.clrec, and returns the JSON that `bench record` prints.
inline nlohmann::json recorded(const Sandbox& box, const std::string& words,
                               const std::string& flags = "--driver pocl") {
  if (!exists(box.path() / "bench.toml")) box.write("bench.toml", pocl_driver());
  box.shell("rm -f a.clrec");
  const Finished finished =
      box.shell(fmt::format("bench record --format json --out a.clrec {} -- {}", flags, words));
  EXPECT_EQ(finished.status, 0) << finished.err;
  return finished.json();
}

/// The command that launches one kernel `k(out, in)` with this body.
inline std::string app_running(const std::string& body, const std::string& out = "float") {
  return "recorded-app run " +
         shell_quoted(fmt::format("kernel void k(global {}* out, global float* in) {{\n  int i = "
                                  "get_global_id(0);\n  {} }}",
                                  out, body));
}

/// Returns the rows of the launches and the builds.
inline nlohmann::json replayed(const Sandbox& box, std::string flags = "") {
  if (flags.find("--case") == std::string::npos) flags += " --case '*/[0-9b]*'";
  return box.shell("bench replay a.clrec --rounds 0 --retries 0 --format json " + flags)
      .json()["results"];
}

/// "pass by oclgrind", for each row.
inline std::vector<std::string> verdicts(const nlohmann::json& rows) {
  std::vector<std::string> all;
  for (const auto& row : rows)
    all.push_back(row["status"].get<std::string>() + " by " + row["referee"].get<std::string>());
  return all;
}

}  // namespace clbench::testing
