#pragma once

namespace clbench::testing {

/// The idealised molecule for which ppafm 0.4.0 computed the figures in these tests.
inline constexpr const char* pyridine_xyz = R"(11
pyridine
N 6.4300 7.8700 3.0500 -0.6
C 7.5702 7.1699 3.0500 0.4
C 5.2898 7.1699 3.0500 0.4
C 7.6250 5.7770 3.0500 -0.42
C 5.2350 5.7770 3.0500 -0.42
C 6.4300 5.0630 3.0500 0.18
H 8.5048 7.7171 3.0500 0.03
H 4.3552 7.7171 3.0500 0.03
H 8.5772 5.2611 3.0500 0.17
H 4.2828 5.2611 3.0500 0.17
H 6.4300 3.9800 3.0500 0.06
)";

}  // namespace clbench::testing
