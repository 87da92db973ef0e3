#pragma once

#include <span>

#include "results/store/database.hpp"
#include "support/embedded.hpp"

namespace clbench::store {

/// The SQL scripts in migrations/. `N.sql` takes a database from schema version N - 1 to N, so
/// their number is the current version. A released one never changes.
using Migrations = std::span<const EmbeddedFile>;
Migrations schema_migrations();

/// Creates or migrates the file. Refuses, untouched, one that is not ours or is newer.
Database open_writable(const std::filesystem::path& path, Migrations migrations);

/// Refuses the same files, and a missing one. An older schema is migrated in a temporary copy.
Database open_readable(const std::filesystem::path& path, Migrations migrations);

}  // namespace clbench::store
