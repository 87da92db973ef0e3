#include "results/store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clbench::store {
namespace {

/// A writer waits longer than a merge of years of history holds the write lock.
constexpr int lock_timeout_ms = 10 * 60 * 1000;

std::string cause_of(const SQLite::Exception& error) {
  switch (error.getErrorCode() & 0xff) {
    case SQLITE_NOTADB:
      return std::string(not_ours);
    case SQLITE_FULL:
      return "the disk is full; what was stored before is safe";
    case SQLITE_IOERR:
      return "cannot read or write it: is the disk full? What was stored before is safe";
    case SQLITE_READONLY:
      return "the database or its folder is read-only";
    case SQLITE_CANTOPEN:
      return "cannot open it: check the permissions of the file and its folder";
    case SQLITE_BUSY:
      return "another program keeps the database locked";
    case SQLITE_CORRUPT:
      return "the database is damaged or cut short; sqlite3's .recover may save its contents";
    default:
      return error.what();
  }
}

[[noreturn]] void fail_about(const std::filesystem::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

SQLite::Database connect_to(const std::filesystem::path& path, const std::string& uri, int flags) {
  try {
    return {uri, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, lock_timeout_ms};
  } catch (const SQLite::Exception& error) {
    fail_about(path, cause_of(error));
  }
}

}  // namespace

bool Query::next() {
  try {
    return statement_->executeStep();
  } catch (const SQLite::Exception& error) {
    database_->fail(error);
  }
}

void Query::bind(int index, std::string_view text) { statement_->bind(index, valid_utf8(text)); }

void Query::bind(int index, Binary blob) {
  // A null pointer would bind NULL.
  statement_->bind(index, blob.bytes.empty() ? "" : blob.bytes.data(),
                   static_cast<int>(blob.bytes.size()));
}

Database::Database(std::filesystem::path path, const std::string& uri, int flags)
    : path_(std::move(path)), handle_(connect_to(path_, uri, flags)) {}

void Database::execute_script(const std::string& sql) {
  try {
    handle_.exec(sql);
  } catch (const SQLite::Exception& error) {
    fail(error);
  }
}

void Database::fail(std::string_view cause) const { fail_about(path_, cause); }

void Database::fail(const SQLite::Exception& error) const { fail(cause_of(error)); }

SQLite::Statement& Database::prepared(std::string_view sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second;
  try {
    const std::string text(sql);
    return statements_.try_emplace(text, handle_, text).first->second;
  } catch (const SQLite::Exception& error) {
    fail(error);
  }
}

WriteTransaction::WriteTransaction(Database& database) : database_(database) {
  database_.execute("BEGIN IMMEDIATE");
}

WriteTransaction::~WriteTransaction() {
  if (!committed_) database_.handle().tryExec("ROLLBACK");
}

void WriteTransaction::commit() {
  database_.execute("COMMIT");
  committed_ = true;
}

}  // namespace clbench::store
