#include "results/store/open.hpp"

#include <SQLiteCpp/Backup.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <thread>

#include "support/error.hpp"

namespace clbench::store {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t application_id = 0x636c626e;  // "clbn"

std::string uri_of(const fs::path& path) {
  std::string uri = "file://";
  for (const char letter : fs::absolute(path).string()) {
    const bool special = letter == '%' || letter == '?' || letter == '#';
    uri += special ? fmt::format("%{:02x}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return uri;
}

/// This connection takes no lock and makes no side file, but does not see the write-ahead log.
Database open_immutable(const fs::path& path) {
  return {path, uri_of(path) + "?immutable=1", SQLITE_OPEN_READONLY};
}

std::int64_t pragma(Database& database, const std::string& name) {
  return database.find("PRAGMA " + name).value_or(0);
}

std::uintmax_t size_or_zero(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  return error ? 0 : size;
}

bool has_log(const fs::path& path) {
  std::error_code error;
  return size_or_zero(fs::weakly_canonical(path, error).string() + "-wal") > 0;
}

bool may_write(const fs::path& path) {
  std::error_code error;
  return access(path.c_str(), W_OK) == 0 &&
         access(fs::weakly_canonical(path, error).parent_path().c_str(), W_OK) == 0;
}

/// An ordinary connection would replay another program's journal, so the first look is immutable.
void refuse_foreign_file(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    throw InputError(
        fmt::format("{}: this is not a file; name a database with --db", path.string()));
  }
  if (size_or_zero(path) == 0) return;
  Database immutable = open_immutable(path);
  try {
    if (pragma(immutable, "application_id") == application_id) return;
  } catch (const InputError&) {
    return;  // Perhaps caught in the middle of a write. A connection with locks will tell.
  }
  immutable.fail(not_ours);
}

/// The schema's version, which is 0 for an empty file.
std::size_t schema_version(Database& database, Migrations migrations) {
  Query header = database.query(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
      " FROM pragma_application_id, pragma_user_version");
  header.next();
  if (header.integer(0) != application_id && header.integer(2) > 0) database.fail(not_ours);
  const auto version = static_cast<std::size_t>(header.integer(1));
  if (version > migrations.size()) {
    database.fail(
        fmt::format("this database was written by a newer release of clbench, with schema {}. This "
                    "release reads up to schema {}, so upgrade clbench",
                    version, migrations.size()));
  }
  return version;
}

void migrate(Database& database, Migrations migrations) {
  WriteTransaction transaction(database);
  // Read under the lock: another process may have just done the work.
  for (auto version = schema_version(database, migrations); version < migrations.size();) {
    const auto script = embedded_text(migrations, fmt::format("{}.sql", ++version));
    database.execute_script(std::string(script));
  }
  database.execute_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                      application_id, migrations.size()));
  transaction.commit();
}

/// With a write-ahead log, readers and writers never wait for each other, and a commit needs no
/// fsync to outlive its process.
void use_write_ahead_log(Database& database) {
  // SQLite does not wait for this lock where two processes could deadlock.
  constexpr int tries = 1000;
  for (int i = 0; i < tries; ++i) {
    if (database.handle().tryExec("PRAGMA journal_mode = WAL") != SQLITE_BUSY) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  database.execute_script(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
}

/// Reads the log too, but keeps the index of it in memory, and so must be the only connection.
Database open_with_private_index(const fs::path& path) {
  Database database(path, uri_of(path) + "?vfs=unix-none", SQLITE_OPEN_READONLY);
  database.execute_script("PRAGMA locking_mode = EXCLUSIVE");
  return database;
}

Database connect_reader(const fs::path& path, Migrations migrations) {
  // Only a connection that may write removes SQLite's side files when it closes.
  if (may_write(path) || has_log(path)) {
    try {
      Database database(path, uri_of(path), SQLITE_OPEN_READWRITE);
      database.execute_script("PRAGMA query_only = ON");
      schema_version(database, migrations);
      return database;
    } catch (const InputError&) {
      // A full or read-only disk takes no side files. With no log, the file alone is the database.
      if (has_log(path)) return open_with_private_index(path);
    }
  }
  return open_immutable(path);
}

}  // namespace

Database open_writable(const fs::path& path, Migrations migrations) {
  refuse_foreign_file(path);
  std::error_code error;
  if (fs::exists(path, error) && !may_write(path)) {
    throw InputError(fmt::format("{}: the database or its folder is read-only", path.string()));
  }
  fs::create_directories(path.parent_path(), error);  // Opening reports a failure.
  Database database(path, uri_of(path), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  // A result with 100 samples is 600 bytes, and smaller pages would waste a seventh on such rows.
  database.execute_script("PRAGMA page_size = 8192");
  if (schema_version(database, migrations) < migrations.size()) migrate(database, migrations);
  use_write_ahead_log(database);
  return database;
}

Database open_readable(const fs::path& path, Migrations migrations) {
  std::error_code error;
  if (!fs::exists(path, error) && !error) {
    throw InputError(
        fmt::format("{}: there is no such database; `bench run` makes one", path.string()));
  }
  refuse_foreign_file(path);
  Database database = connect_reader(path, migrations);
  if (schema_version(database, migrations) == migrations.size()) return database;

  Database copy(path, "", SQLITE_OPEN_READWRITE);
  try {
    SQLite::Backup(copy.handle(), database.handle()).executeStep();
  } catch (const SQLite::Exception& failure) {
    database.fail(failure);
  }
  migrate(copy, migrations);
  return copy;
}

}  // namespace clbench::store
