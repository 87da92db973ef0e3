#include "results/record_json.hpp"
#include "results/store/connection.hpp"

namespace clbench::store {

void Store::set_workarounds(const std::string& signature, const DriverBuild& driver,
                            const std::vector<Workaround>& found) {
  connection_->database.execute(
      "INSERT OR REPLACE INTO workarounds (signature, driver, driver_version, found) VALUES (?, ?, "
      "?, ?)",
      signature, driver.name, driver.version, json_text(found));
}

std::optional<std::vector<Workaround>> Store::workarounds(const std::string& signature,
                                                          const DriverBuild& driver) const {
  Query row = connection_->database.query(
      "SELECT found FROM workarounds WHERE (signature, driver, driver_version) = (?, ?, ?)",
      signature, driver.name, driver.version);
  return row.next() ? std::optional(Json::parse(row.text(0)).get<std::vector<Workaround>>())
                    : std::nullopt;
}

void merge_workarounds(Database& into, Database& from) {
  Query row = from.query("SELECT signature, driver, driver_version, found FROM workarounds");
  while (row.next())
    into.execute(
        "INSERT OR IGNORE INTO workarounds (signature, driver, driver_version, found) VALUES (?, "
        "?, ?, ?)",
        row.text(0), row.text(1), row.text(2), row.text(3));
}

}  // namespace clbench::store
