#include "results/store/content.hpp"

#include <type_traits>

#include "results/driver_variables.hpp"
#include "results/record_json.hpp"
#include "support/hash.hpp"

namespace clbench::store {

/// Marks a target whose unknown variables the user named in `env`. Without the mark, they are what
/// release 1.1.0 took from the environment for their prefix, and may be secrets.
constexpr const char* named_by_user = "variables_named_by_user";

ContentId put_bytes(Database& database, std::string_view bytes) {
  const auto hash = static_cast<std::int64_t>(hash64(bytes));
  const auto known =
      database.find("SELECT id FROM content WHERE hash = ? AND data = ?", hash, Binary{bytes});
  if (known) return *known;
  return database.execute("INSERT INTO content (hash, data) VALUES (?, ?)", hash, Binary{bytes});
}

std::string get_bytes(Database& database, ContentId id) {
  Query row = database.query("SELECT data FROM content WHERE id = ?", id);
  if (!row.next()) database.fail("the database is damaged: a record is missing");
  return row.text(0);
}

template <class Record>
std::string encoded(const Record& record) {
  Json fields = record;
  if constexpr (std::is_same_v<Record, Target>) {
    if (Properties copy = record.driver.environment; remove_foreign_variables(copy))
      fields[named_by_user] = true;
  }
  return json_text(fields);
}

template <class Record>
Record decoded(const Database& database, const std::string& text) {
  try {
    const Json fields = Json::parse(text);
    auto record = fields.get<Record>();
    if constexpr (std::is_same_v<Record, Target>) {
      if (!fields.contains(named_by_user)) remove_foreign_variables(record.driver.environment);
      hide_credentials(record.driver.environment);  // Release 1.1.0 stored them.
    }
    return record;
  } catch (const std::exception& error) {
    database.fail(std::string("the database is damaged: ") + error.what());
  }
}

template std::string encoded(const Target&);
template std::string encoded(const Host&);
template std::string encoded(const Device&);
template std::string encoded(const Properties&);
template std::string encoded(const Failure&);
template std::string encoded(const std::vector<std::string>&);
template std::string encoded(const std::vector<ThreadStack>&);
template Target decoded(const Database&, const std::string&);
template Host decoded(const Database&, const std::string&);
template Device decoded(const Database&, const std::string&);
template Properties decoded(const Database&, const std::string&);
template Failure decoded(const Database&, const std::string&);
template std::vector<std::string> decoded(const Database&, const std::string&);
template std::vector<ThreadStack> decoded(const Database&, const std::string&);

}  // namespace clbench::store
