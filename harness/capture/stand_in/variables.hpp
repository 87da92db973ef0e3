#pragma once

namespace clbench::stand_in {

/// Holds the path of the layer that the stand-in puts between the program and its libOpenCL.
inline constexpr const char* layer_variable = "CLBENCH_STAND_IN_LAYER";

/// If this is set, the layer is loaded before the drivers are, and not after them.
inline constexpr const char* early_variable = "CLBENCH_STAND_IN_BEFORE_DRIVERS";

}  // namespace clbench::stand_in
