#pragma once

// The `content` table: anything large that repeats is stored once, and named by a number.

#include "results/failure.hpp"
#include "results/store/database.hpp"

namespace clbench::store {

using ContentId = std::int64_t;

ContentId put_bytes(Database& database, std::string_view bytes);
std::string get_bytes(Database& database, ContentId id);

/// A record as JSON text and back. They exist for Target, Host, Device, Properties, Failure, and
/// lists of strings and of ThreadStacks.
template <class Record>
std::string encoded(const Record& record);
template <class Record>
Record decoded(const Database& database, const std::string& text);

template <class Record>
ContentId put_record(Database& database, const Record& record) {
  return put_bytes(database, encoded(record));
}

template <class Record>
Record get_record(Database& database, ContentId id) {
  if constexpr (std::is_same_v<Record, std::string>) {
    return get_bytes(database, id);
  } else {
    return decoded<Record>(database, get_bytes(database, id));
  }
}

/// Decodes each record once, as long as there are not very many.
template <class Record>
class RecordCache {
 public:
  std::shared_ptr<const Record> get(Database& database, ContentId id) {
    if (const auto known = records_.find(id); known != records_.end()) return known->second;
    if (records_.size() == capacity) records_.clear();
    auto record = std::make_shared<const Record>(get_record<Record>(database, id));
    return records_[id] = std::move(record);
  }

 private:
  static constexpr std::size_t capacity = 8192;
  std::map<ContentId, std::shared_ptr<const Record>> records_;
};

}  // namespace clbench::store
