#pragma once

#include <filesystem>

#include "results/target.hpp"

namespace clbench::stand_in {

/// When the layer is loaded. A layer that needs libstdc++ must come after the drivers, or they
/// would get its copy of that library in place of their own.
enum class LoadOrder { before_drivers, after_drivers };

/// Changes a program's environment so that its OpenCL calls pass through `layer`, whether or not
/// its libOpenCL supports layers. `folder` must last while the program runs. Throws InputError if
/// the stand-in is not installed.
void add_to(Properties& environment, const std::filesystem::path& folder,
            const std::filesystem::path& layer, LoadOrder order);

/// Undoes add_to, in an environment that the program may have changed since.
void remove_from(Properties& environment);

}  // namespace clbench::stand_in
