clbench_library(store
  SOURCES content.cpp database.cpp merge.cpp open.cpp read_results.cpp read_runs.cpp samples.cpp
          store.cpp unmet_requests.cpp unreported_parts.cpp workarounds.cpp
          write_results.cpp write_runs.cpp
  USES clbench::results
  PRIVATELY SQLiteCpp SQLite::SQLite3)
clbench_embed(clbench_store store schema_migrations ${CMAKE_CURRENT_SOURCE_DIR}/migrations)
