#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "results/run.hpp"

namespace clbench::store {

/// Why a file of another program, or one that is no database at all, is refused.
inline constexpr std::string_view not_ours =
    "this is not a clbench database; name another file with --db";

/// Bytes to bind as they are. A string is bound as valid UTF-8, which SQL clients insist on.
struct Binary {
  std::string_view bytes;
};

class Database;

/// A statement that is being run. It is reset when the Query ends, which releases its locks.
class Query {
 public:
  Query(const Database& database, SQLite::Statement& statement)
      : database_(&database), statement_(&statement) {}

  /// Moves to the next row; false if there is none.
  bool next();

  bool is_null(int column) const { return statement_->isColumnNull(column); }
  std::int64_t integer(int column) const { return statement_->getColumn(column).getInt64(); }
  int small_integer(int column) const { return statement_->getColumn(column).getInt(); }
  double real(int column) const { return statement_->getColumn(column).getDouble(); }
  std::string text(int column) const { return statement_->getColumn(column).getString(); }
  Moment moment(int column) const { return Moment(Moment::duration(integer(column))); }

  void bind(int index, std::int64_t value) { statement_->bind(index, value); }
  void bind(int index, int value) { statement_->bind(index, value); }
  void bind(int index, double value) { statement_->bind(index, value); }
  void bind(int index, std::string_view text);
  void bind(int index, Binary blob);
  void bind(int index, RunId id) { bind(index, static_cast<std::int64_t>(id)); }
  void bind(int index, Moment moment) { bind(index, moment.time_since_epoch().count()); }
  template <class T>
  void bind(int index, const std::optional<T>& value) {
    value ? bind(index, *value) : statement_->bind(index);
  }

 private:
  struct Reset {
    void operator()(SQLite::Statement* statement) const { statement->tryReset(); }
  };
  const Database* database_;
  std::unique_ptr<SQLite::Statement, Reset> statement_;
};

/// An SQLite connection that keeps its statements, and whose errors are InputErrors in plain words.
class Database {
 public:
  /// Opens `uri` with SQLite's `flags`. Messages name `path`.
  Database(std::filesystem::path path, const std::string& uri, int flags);

  /// Statements are cached by their text, so two live queries must not have the same `sql`.
  template <class... Values>
  Query query(std::string_view sql, const Values&... values) {
    Query started(*this, prepared(sql));
    [[maybe_unused]] int index = 0;
    (started.bind(++index, values), ...);
    return started;
  }
  /// The first column of the first row, if there is one.
  template <class... Values>
  std::optional<std::int64_t> find(std::string_view sql, const Values&... values) {
    Query rows = query(sql, values...);
    return rows.next() ? std::optional(rows.integer(0)) : std::nullopt;
  }
  /// Runs a statement that returns no rows. After an INSERT, returns the new row's id.
  template <class... Values>
  std::int64_t execute(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
    return handle_.getLastInsertRowid();
  }
  void execute_script(const std::string& sql);

  /// Throws InputError: the file's name, then `cause`.
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail(const SQLite::Exception& error) const;

  const std::filesystem::path& path() const { return path_; }
  SQLite::Database& handle() { return handle_; }

 private:
  SQLite::Statement& prepared(std::string_view sql);

  std::filesystem::path path_;
  SQLite::Database handle_;
  std::map<std::string, SQLite::Statement, std::less<>> statements_;
};

/// Holds the write lock, waiting its turn for it. Rolls back unless committed.
class WriteTransaction {
 public:
  explicit WriteTransaction(Database& database);
  ~WriteTransaction();
  WriteTransaction(const WriteTransaction&) = delete;
  WriteTransaction& operator=(const WriteTransaction&) = delete;

  void commit();

 private:
  Database& database_;
  bool committed_ = false;
};

}  // namespace clbench::store
