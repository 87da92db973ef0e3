#pragma once

#include <span>

#include "plans/plan.hpp"
#include "workloads/piglit/entries.hpp"

namespace clbench::workloads::piglit {

/// Whether `word` is one of an image's attributes, which follow its values.
bool is_image_attribute(const Word& word);

/// Reads `image_type 2d image_width 2 ...` for pixels of `pixel_bytes`. Throws LineError.
ImageShape parse_image(std::span<const Word> words, std::size_t pixel_bytes, std::size_t line);

/// Reads `normalized_coords 0 addressing_mode NONE filter_mode LINEAR`. Throws LineError.
Sampler parse_sampler(std::span<const Word> words, std::size_t line);

/// The inverses of those two. Nothing for an image that the format lacks.
std::optional<std::string> image_words(const ImageShape& image);
std::string sampler_words(const Sampler& sampler);

}  // namespace clbench::workloads::piglit
