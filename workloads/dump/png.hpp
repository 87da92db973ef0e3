#pragma once

#include <filesystem>
#include <functional>

#include "results/result.hpp"

namespace clbench::workloads {

/// An image that is computed as it is drawn. Row 0 is at the top.
struct Raster {
  std::size_t width = 0;
  std::size_t height = 0;
  std::function<double(std::size_t row, std::size_t column)> value;
};

/// Writes every pixel, from black for the least value to white for the greatest. What is not
/// finite is red.
void write_png(const std::filesystem::path& file, const Raster& raster);

/// The same, averaged down to a size that a database can keep for each result.
Picture thumbnail(std::string name, const Raster& raster);

/// A thumbnail of errors as fractions of their tolerances: grey up to 1, and red beyond it.
/// Each pixel shows the worst of those that it covers.
Picture difference_picture(const Raster& raster);

}  // namespace clbench::workloads
