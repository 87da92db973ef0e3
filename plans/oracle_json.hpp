#pragma once

#include "plans/oracle.hpp"
#include "plans/packed_bytes.hpp"

namespace clbench {

Json oracle_json(const Oracle& oracle, Blobs& blobs);
Oracle oracle_from(const Json& in, const Blobs& blobs);

/// An object with a field for each parameter.
Json parameters_json(const Parameters& parameters);

}  // namespace clbench
