#pragma once

#include <memory>
#include <string>

#include "harness/run/drivers/driver.hpp"

namespace clbench::matrix {

/// A column of the matrix: one device of one driver.
struct Lane {
  const drivers::Driver* driver = nullptr;
  const drivers::DriverDevice* device = nullptr;  ///< null if it is not there
  std::shared_ptr<const Target> target;
  std::string absence;  ///< why nothing can run on it, or can no longer; else empty
};

}  // namespace clbench::matrix
