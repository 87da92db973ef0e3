#pragma once

#include <filesystem>
#include "harness/capture/recording/file.hpp"
#include "results/policy.hpp"
#include "results/report/document.hpp"

namespace clbench::recording {

/// Describes a recording for `bench show FILE`, or `brief`ly for `bench record`, where the user has
/// just seen the program's own output.
report::Document recording_document(const std::filesystem::path& file, const Policy& policy,
                                    bool brief);
std::string recording_json(const std::filesystem::path& file, const Policy& policy);

}  // namespace clbench::recording
