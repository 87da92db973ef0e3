#pragma once

#include "plans/scalar.hpp"
#include "workloads/piglit/entries.hpp"

namespace clbench::workloads::piglit {

/// A decimal or hexadecimal real, `nan` or `inf`. Throws LineError.
double parse_real(const Word& word);

/// The memory of a literal. An integer wraps round as in a C cast, which piglit's own files rely
/// on. Throws LineError.
Bytes parse_scalar(const Word& word, Scalar type);

}  // namespace clbench::workloads::piglit
