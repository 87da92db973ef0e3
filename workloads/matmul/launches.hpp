#pragma once

// Each adds to an empty plan the program and the steps that compute the product.

#include "workloads/matmul/product.hpp"

namespace clbench::workloads {

/// `kernel` is one of the two in kernels/matmul.cl.
void add_simple_matmul(Plan& plan, const Product& product, const std::string& kernel,
                       const DeviceFacts& device);
void add_cpu_matmul(Plan& plan, const Product& product, const DeviceFacts& device);
void add_gpu_matmul(Plan& plan, const Product& product, const DeviceFacts& device);

}  // namespace clbench::workloads
