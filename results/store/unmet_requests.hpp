#pragma once

// How Run::unmet_requests is stored. The `results` view and the JSON of `bench show` promise a
// `not_run` row for each such case, with an empty device type, so the tables hold those rows and a
// request to match. The rest of clbench gets them only from Store's `listed_` methods.

#include <vector>

#include "results/store/connection.hpp"

namespace clbench::store {

/// Whether a stored request or row belongs to an unmet request.
inline bool is_unmet(const DeviceKey& stored) { return stored.type.empty(); }

/// The run's requests and unmet requests, as the `request` table holds them.
std::vector<Request> stored_requests(const Run& run);

/// The inverse of stored_requests, for a run that was read from the tables.
Run with_unmet_requests_apart(Database& database, Run run);

// These need a WriteTransaction.

/// Writes a row for each case of the shard that an unmet request names.
void write_unmet_rows(Database& database, RunId run, const Run& shard);

/// Drops the shard's rows of that kind for each driver that it now has a device of.
void drop_unmet_rows(Database& database, RunId run, const Run& shard);

}  // namespace clbench::store
