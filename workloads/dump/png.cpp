#include "workloads/dump/png.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/file.hpp"
#include "workloads/launching.hpp"

namespace clbench::workloads {
namespace {

constexpr std::size_t thumbnail_side = 96;
/// The palette is this many greys, and then red.
constexpr std::size_t greys = 255;

struct Pixels {
  std::size_t width;
  std::size_t height;
  std::vector<double> values;
};

std::size_t thumbnail_block(const Raster& raster) {
  return divide_up(std::max(raster.width, raster.height), thumbnail_side);
}

/// Folds each square of `block` pixels into one, by `fold(so_far, value, how_many_with_it)`.
template <class Fold>
Pixels pooled(const Raster& raster, std::size_t block, Fold fold) {
  Pixels pixels{divide_up(raster.width, block), divide_up(raster.height, block), {}};
  for (std::size_t top = 0; top < raster.height; top += block) {
    for (std::size_t left = 0; left < raster.width; left += block) {
      double folded = 0;
      double count = 0;
      for (std::size_t row = top; row < std::min(top + block, raster.height); ++row) {
        for (std::size_t column = left; column < std::min(left + block, raster.width); ++column) {
          folded = fold(folded, raster.value(row, column), ++count);
        }
      }
      pixels.values.push_back(folded);
    }
  }
  return pixels;
}

Bytes encoded_png(const Pixels& pixels, double black, double white) {
  std::array<std::uint8_t, 3 * (greys + 1)> palette{};
  for (std::size_t i = 0; i < 3 * greys; ++i) palette[i] = static_cast<std::uint8_t>(i / 3);
  palette[3 * greys] = 255;

  Bytes indices;
  for (const double value : pixels.values) {
    const double level = (value - black) / (white > black ? white - black : 1);
    indices.push_back(level >= 0 && level <= 1 ? std::lround(level * (greys - 1)) : greys);
  }

  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(pixels.width),
                  .height = static_cast<png_uint_32>(pixels.height),
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = greys + 1};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes png(size);
  if (png_image_write_to_memory(&image, png.data(), &size, 0, indices.data(), 0, palette.data()) ==
      0) {
    throw std::runtime_error(std::string("cannot make a PNG: ") + image.message);
  }
  png.resize(size);
  return png;
}

Bytes grey_png(const Raster& raster, std::size_t block) {
  const Pixels pixels = pooled(raster, block, [](double mean, double value, double count) {
    return mean + (value - mean) / count;
  });
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (const double value : pixels.values) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  return encoded_png(pixels, least, greatest);
}

}  // namespace

void write_png(const std::filesystem::path& file, const Raster& raster) {
  write_file(file, chars_of(grey_png(raster, 1)));
}

Picture thumbnail(std::string name, const Raster& raster) {
  return {std::move(name), grey_png(raster, thumbnail_block(raster))};
}

Picture difference_picture(const Raster& raster) {
  const auto worse = [](double worst, double value, double) {
    return std::isnan(value) ? HUGE_VAL : std::max(worst, value);
  };
  return {"difference", encoded_png(pooled(raster, thumbnail_block(raster), worse), 0, 1)};
}

}  // namespace clbench::workloads
