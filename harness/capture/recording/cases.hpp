#pragma once

#include "harness/capture/recording/file.hpp"
#include "plans/case.hpp"

namespace clbench::recording {

/// "recording/STEM", with which the ids of its cases start.
std::string id_of(const std::filesystem::path& file);

/// A case for each launch. Each is refereed when it is opened.
std::vector<Case> recording_cases(const std::shared_ptr<RecordingFile>& recording,
                                  const std::filesystem::path& file,
                                  const std::vector<std::string>& suites);

/// Returns the source of the launch that a case's id, or the last part of that, names. Its lines
/// are numbered as rows name them.
std::string numbered_source(RecordingFile& recording, const std::filesystem::path& file,
                            const std::string& name);

/// Returns the cases from the file's name, with those that time the whole program. A file that
/// cannot be read, or holds nothing, is one case that is an `error`, and costs no other.
std::vector<Case> listed_cases(const std::filesystem::path& file,
                               const std::vector<std::string>& suites);

}  // namespace clbench::recording
