#pragma once

#include <filesystem>
#include <optional>
#include "harness/capture/program/calls_document.hpp"
#include "harness/capture/recording/file.hpp"
#include "results/policy.hpp"
#include "results/report/document.hpp"

namespace clbench::recording {

/// Describes a recording for `bench show FILE`, or `brief`ly for `bench record`, where the user has
/// just seen the program's own output. The calls are read only if their summary is not `known`.
report::Document recording_document(const std::filesystem::path& file, const Policy& policy,
                                    bool brief, const std::optional<CallsSummary>& known = {});
std::string recording_json(const std::filesystem::path& file, const Policy& policy,
                           const std::optional<CallsSummary>& known = {});

}  // namespace clbench::recording
