#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/sandbox.hpp"

namespace clbench::testing {

/// Runs a kernel test whose four work-items should each leave `expected`, on the driver "quirk" of
/// these settings. Returns its signature.
inline std::string failing_signature(const Sandbox& box, const std::string& drivers,
                                     const std::string& body, int expected,
                                     const std::string& flags = "--retries 0") {
  box.write("bench.toml", drivers + "[[kernels]]\nfiles = ['t.cl']\n");
  box.write("t.cl",
            fmt::format("/*!\n[config]\nkernel_name: compute\nglobal_size: 4 0 0\n[test]\narg_out: "
                        "0 buffer int[4] repeat {}\narg_in: 1 int 6\n!*/\n"
                        "kernel void compute(global int* results, int given) {{\n{}\n}}\n",
                        expected, body));
  const auto row = box.shell("bench run --driver quirk --case kernel/t --format json " + flags)
                       .json()["results"]
                       .at(0);
  return row["signature"].is_string() ? row["signature"].get<std::string>() : row.dump();
}

inline constexpr const char* body_with_max =
    "  int index = get_global_id(0), total = 0;\n"
    "  for (int i = 0; i < 3; ++i) total += i;\n"
    "  if (given > 2) total += max(given, 1);\n"
    "  results[index] = total;";

}  // namespace clbench::testing
