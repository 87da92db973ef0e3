#pragma once

#include "workloads/afm/sample.hpp"

namespace clbench::workloads::afm {

inline constexpr std::size_t max_xyz_atoms = 100'000;
inline constexpr double max_coordinate = 1e5;
inline constexpr double max_charge = 100;

/// The first frame of an `.xyz` file. Charges come from the column that ASE's `Properties` names,
/// or without that from the fifth. Throws InputError, which names `file` and the line.
Sample parse_xyz(std::string_view text, const std::string& file);

}  // namespace clbench::workloads::afm
