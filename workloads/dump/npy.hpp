#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "plans/scalar.hpp"

namespace clbench::workloads {

/// Writes a row-major array of numbers in NumPy's format.
void write_npy(const std::filesystem::path& file, Scalar type,
               const std::vector<std::size_t>& shape, std::span<const std::uint8_t> values);

}  // namespace clbench::workloads
