#pragma once

// Slow to compile: include it from source files alone.

#include <boost/multiprecision/cpp_bin_float.hpp>

namespace clbench::workloads {

/// A real with this many bits of precision on every host, unlike a long double.
template <unsigned bits>
using Extended = boost::multiprecision::number<
    boost::multiprecision::cpp_bin_float<bits, boost::multiprecision::digit_base_2>,
    boost::multiprecision::et_off>;

}  // namespace clbench::workloads
