#include "results/family.hpp"
#include "results/names.hpp"
#include "results/store/connection.hpp"

namespace clbench::store {

std::vector<UnreportedPart> Store::unreported_parts(RunId run) const {
  Database& database = connection_->database;
  std::vector<UnreportedPart> parts;
  for (const Request& request : read_run(*connection_, run).requests) {
    for (const std::string& id : request.cases) {
      if (!family_for(id).has_parts) continue;
      const Series series{id, key_of(request)};
      std::optional<Result> found = result(run, series, Depth::summary);
      if (!found || !is_failure(found->status)) continue;
      const auto program = std::make_shared<const Result>(std::move(*found));
      // '0' is the character after '/'.
      Query row = database.query(
          "WITH this AS (SELECT started FROM run WHERE id = ?1), last_pass AS ("
          "   SELECT coalesce(max(started), 0) AS started FROM result WHERE series_id = ?2"
          "   AND status = 'pass' AND started < (SELECT started FROM this))"
          " SELECT case_id FROM series WHERE case_id > ?3 || '/' AND case_id < ?3 || '0'"
          " AND EXISTS (SELECT 1 FROM result WHERE series_id = series.id AND started"
          "   BETWEEN (SELECT started FROM last_pass) AND (SELECT started FROM this))"
          " EXCEPT SELECT case_id FROM result JOIN series ON series.id = series_id"
          "   WHERE run_id = ?1 AND (driver, device_type, device_index) = (?4, ?5, ?6)",
          run, find_series(database, series), id, series.device.driver, series.device.type,
          series.device.index);
      while (row.next()) parts.push_back({row.text(0), program});
    }
  }
  return parts;
}

}  // namespace clbench::store
