#pragma once

// The parts of a set-up that say where things are. Each throws ParameterError.

#include "workloads/afm/setup.hpp"

namespace clbench::workloads::afm {

std::vector<Vector> images_from(const Parameters& parameters, const Sample& sample);

/// By default it covers the sample, with a margin.
Grid grid_from(const Parameters& parameters, const Sample& sample, Model model);

/// Nothing unless a `scan` key asks for one. By default it covers the grid, and ends in contact.
std::optional<Scan> scan_from(const Parameters& given, const Sample& sample, const Grid& grid);

}  // namespace clbench::workloads::afm
