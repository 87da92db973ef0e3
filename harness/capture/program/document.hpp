#pragma once

#include <filesystem>
#include "harness/capture/recording/file.hpp"
#include "results/policy.hpp"
#include "results/report/document.hpp"

namespace clbench::record {

/// What `bench record` and `bench show FILE` tell of a recording. The first is `brief`, as the
/// program's own output has just gone by.
report::Document recording_document(const std::filesystem::path& file, const Policy& policy,
                                    bool brief);
std::string recording_json(const std::filesystem::path& file, const Policy& policy);

}  // namespace clbench::record
