#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/result.hpp"

namespace clbench::store {

/// For each round, its length as a uint32 and its samples as float32s, all little-endian.
std::string packed_samples(const std::vector<RoundSamples>& rounds);

/// Little-endian float32s.
std::vector<float> unpacked_floats(std::string_view bytes);

/// The inverse of packed_samples. A round that is cut short is left out.
std::vector<RoundSamples> unpacked_samples(std::string_view bytes);

}  // namespace clbench::store
