#pragma once

#include <filesystem>
#include <string>

#include "harness/judge/setup/facts.hpp"

namespace clbench::setup {

/// Reads /sys, /dev and /etc below `root`. GPUs of vendors that are not known are left out.
Machine examine_machine(const std::filesystem::path& root, const Known& known,
                        const Properties& environment);

/// The processor that an ELF file is built for, as in "x86-64". It is "" for any other file.
std::string architecture_of(const std::filesystem::path& file);

}  // namespace clbench::setup
