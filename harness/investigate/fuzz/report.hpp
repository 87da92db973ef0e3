#pragma once

#include "harness/investigate/fuzz/device_log.hpp"
#include "results/report/document.hpp"

namespace clbench::fuzz {

/// One bug on one device.
struct FuzzRow {
  Finding finding;
  std::filesystem::path file;
  bool expected = false;
  std::string known_case;        ///< the id of the known bug that has its signature; else empty
  std::filesystem::path shrunk;  ///< the folder; empty if it was not shrunk
};

struct FuzzReport {
  bool of_calls = false;
  RunId run{};
  std::uint64_t seed = 0;
  std::vector<std::pair<Target, DeviceSummary>> summaries;
  std::vector<FuzzRow> rows;

  std::size_t inputs() const;
};

/// Returns "kernels" or "sequences".
const char* inputs_word(bool of_calls);

report::Document fuzz_document(const FuzzReport& found);
std::string fuzz_json(const FuzzReport& found);

}  // namespace clbench::fuzz
