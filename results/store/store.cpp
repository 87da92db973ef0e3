#include "results/store/store.hpp"

#include <tuple>

#include "results/store/connection.hpp"
#include "results/store/open.hpp"

namespace clbench::store {

Store Store::open_to_write(const std::filesystem::path& path) {
  return Store(std::make_unique<Connection>(Connection{open_writable(path, schema_migrations())}));
}

Store Store::open_to_read(const std::filesystem::path& path) {
  Store store(std::make_unique<Connection>(Connection{open_readable(path, schema_migrations())}));
  store.connection_->database.execute("BEGIN");
  return store;
}

Store::Store(std::unique_ptr<Connection> connection) : connection_(std::move(connection)) {
  // Neighbouring series share pages, so a pass over them reads each once if a page a run fits.
  connection_->database.execute_script("PRAGMA cache_size = -65536");
}

Store::Store(Store&&) noexcept = default;
Store::~Store() = default;

void Store::ignore_runs_after(Moment started) { connection_->horizon = started; }

}  // namespace clbench::store
