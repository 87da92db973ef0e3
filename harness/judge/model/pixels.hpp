#pragma once

#include <memory>

#include "harness/judge/model/contents.hpp"

namespace clbench::model {

/// The pixel that clEnqueueFillImage makes of `colour`. Where the rules of conversion allow two
/// results, the bytes in which they differ are unknown. Null for a format that has no such rules.
std::shared_ptr<const Source> filled_pixel(const trace::Image& image, const Bytes& colour,
                                           bool embedded_profile);

}  // namespace clbench::model
