#include "harness/capture/recording/file.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <fstream>
#include <set>
#include "harness/capture/recording/recording_json.hpp"
#include "plans/trace/stream.hpp"
#include "results/driver_variables.hpp"
#include "support/compress.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/hash.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

namespace clbench::recording {
namespace {

constexpr std::int32_t recording_id = 0x636c7263;  // "clrc"

constexpr const char* recording_schema =
    "CREATE TABLE launch (position INTEGER PRIMARY KEY, number INTEGER, kernel TEXT, ending "
    "INTEGER);"
    "CREATE TABLE blob (name TEXT PRIMARY KEY, checksum TEXT, data BLOB)";

bool is_chunk(const std::string& name) { return name.starts_with("chunk-"); }

std::string launch_blob(std::size_t position) { return fmt::format("launch-{}", position); }

constexpr std::size_t trace_piece_bytes = 16 << 20;
constexpr std::size_t max_traces = 100'000;

std::string trace_blob(std::size_t index, std::size_t piece) {
  return fmt::format("trace-{}-{}", index, piece);
}

void write_tables(SQLite::Database& database, const Summary& summary,
                  const std::vector<RecordedLaunch>& launches,
                  const std::vector<std::string>& streams) {
  database.exec(
      fmt::format("PRAGMA journal_mode = OFF; PRAGMA application_id = {}; PRAGMA user_version = {}",
                  recording_id, format_version));
  SQLite::Transaction transaction(database);
  database.exec(recording_schema);
  std::set<std::string> written;
  const auto put_blob = [&](const std::string& name, const std::string& bytes) {
    if (!written.insert(name).second) return;
    const std::string frame = is_chunk(name) ? bytes : compressed(bytes);
    SQLite::Statement insert(database, "INSERT INTO blob (name, checksum, data) VALUES (?, ?, ?)");
    insert.bind(1, name);
    insert.bind(2, hash_text(name + frame));
    insert.bindNoCopy(3, frame.data(), static_cast<int>(frame.size()));
    insert.exec();
  };
  std::vector<std::size_t> trace_sizes;
  for (const std::string& stream : streams) {
    for (std::size_t at = 0; at < stream.size(); at += trace_piece_bytes)
      put_blob(trace_blob(trace_sizes.size(), at / trace_piece_bytes),
               stream.substr(at, trace_piece_bytes));
    trace_sizes.push_back(stream.size());
  }
  put_blob(
      "summary",
      json_text({{"summary", summary}, {"launches", launches.size()}, {"traces", trace_sizes}}));
  for (std::size_t position = 0; position < launches.size(); ++position) {
    const RecordedLaunch& launch = launches[position];
    Blobs blobs;
    Json fields = launch_json(launch, blobs);
    fields["blobs"] = Json::array();
    for (const auto& [name, bytes] : blobs) {
      put_blob(name, bytes);
      if (!is_chunk(name)) fields["blobs"].push_back(name);
    }
    put_blob(launch_blob(position), json_text(fields));
    SQLite::Statement insert(
        database, "INSERT INTO launch (position, number, kernel, ending) VALUES (?, ?, ?, ?)");
    insert.bind(1, static_cast<std::int64_t>(position));
    insert.bind(2, static_cast<std::int64_t>(launch.number));
    insert.bind(3, valid_utf8(launch.kernel));
    insert.bind(4, static_cast<int>(launch.end));
    insert.exec();
  }
  transaction.commit();
}

}  // namespace

void write_recording(const std::filesystem::path& file, const Summary& summary,
                     const std::vector<RecordedLaunch>& launches,
                     const std::vector<std::string>& trace_streams) {
  require_replaceable(file, "a recording", is_recording);
  replace_file(file, [&](const std::filesystem::path& draft) {
    try {
      SQLite::Database database(draft, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
      write_tables(database, summary, launches, trace_streams);
    } catch (const SQLite::Exception& error) {
      throw InputError(fmt::format("{}: cannot write it: {}", file.string(), error.what()));
    }
  });
}

bool is_recording(const std::filesystem::path& file) {
  constexpr std::size_t id_offset = 68;
  std::string header(id_offset + 4, '\0');
  std::error_code unreadable;
  return is_regular_file(file, unreadable) &&
         std::ifstream(file, std::ios::binary).read(header.data(), std::ssize(header)) &&
         header.starts_with("SQLite format 3") && header.ends_with("clrc");
}

class RecordingFile::Reader {
 public:
  explicit Reader(const std::filesystem::path& file)
      : database(absolute(file), SQLite::OPEN_READONLY) {
    sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    database.exec("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON");
  }

  /// Any other schema could make a plain query compute whatever its author likes.
  void require_own_schema() {
    if (database.execAndGet("SELECT group_concat(sql, ';') FROM sqlite_master").getString() !=
        recording_schema)
      throw InputError("its tables are not a recording's");
  }

  std::shared_ptr<const std::string> frame(const std::string& name) {
    auto& known = frames_[name];
    if (known) return known;
    SQLite::Statement row(database, "SELECT checksum, data FROM blob WHERE name = ?");
    row.bind(1, name);
    if (!row.executeStep()) throw InputError(printable_line(name.substr(0, 80)) + " is missing");
    std::string data = row.getColumn(1).getString();
    if (row.getColumn(0).getString() != hash_text(name + data))
      throw InputError(printable_line(name.substr(0, 80)) + " fails its checksum");
    return known = std::make_shared<const std::string>(std::move(data));
  }

  std::string text(const std::string& name) {
    std::string bytes = decompressed(*frame(name), max_input_bytes);
    if ((text_bytes_ += bytes.size()) > max_recording_bytes / 2)
      throw InputError("its sources exceed 2 GiB");
    return bytes;
  }

  Json json(const std::string& name) {
    return Json::parse(text(name), [](int depth, Json::parse_event_t, const Json&) {
      constexpr int deepest = 16;
      if (depth > deepest) throw InputError("it is nested too deeply");
      return true;
    });
  }

  const std::vector<std::size_t>& trace_sizes() {
    if (!trace_sizes_) trace_sizes_ = json("summary").value("traces", std::vector<std::size_t>());
    if (trace_sizes_->size() > max_traces) throw InputError("it has too many traces");
    return *trace_sizes_;
  }

  SQLite::Database database;

 private:
  std::map<std::string, std::shared_ptr<const std::string>> frames_;
  std::uintmax_t text_bytes_ = 0;
  std::optional<std::vector<std::size_t>> trace_sizes_;
};

template <class Work>
auto RecordingFile::refusing_damage(Work work) const {
  try {
    return work();
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: the recording is damaged or cut short: {:.300}",
                                 file_.string(), error.what()));
  }
}

RecordingFile::RecordingFile(std::filesystem::path file) : file_(std::move(file)) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{}: {}", file_.string(), cause));
  };
  if (!exists(file_)) refuse("there is no such file");
  if (!is_recording(file_)) refuse("this file is not a recording; `bench record` makes one");
  if (file_size(file_) > max_recording_bytes) refuse("a recording may have at most 4 GiB");
  const int version = refusing_damage([&] {
    reader_ = std::make_unique<Reader>(file_);
    return reader_->database.execAndGet("PRAGMA user_version").getInt();
  });
  if (version > format_version)
    refuse(
        fmt::format("this recording was written by a newer release of clbench, in format {}. This "
                    "release reads up to format {}, so upgrade clbench",
                    version, format_version));
  refusing_damage([&] { reader_->require_own_schema(); });
}

RecordingFile::~RecordingFile() = default;

Summary RecordingFile::summary() const {
  Summary summary =
      refusing_damage([&] { return reader_->json("summary").at("summary").get<Summary>(); });
  remove_foreign_variables(summary.environment);
  hide_credentials(summary.environment);
  return summary;
}

std::vector<RecordedLaunch> RecordingFile::index() const {
  return refusing_damage([&] {
    std::vector<RecordedLaunch> launches;
    std::set<std::string> names;
    SQLite::Statement row(reader_->database,
                          "SELECT number, kernel, ending FROM launch ORDER BY position");
    while (row.executeStep()) {
      launches.push_back({.number = static_cast<std::uint64_t>(row.getColumn(0).getInt64()),
                          .kernel = row.getColumn(1).getString(),
                          .end = static_cast<LaunchEnd>(row.getColumn(2).getInt())});
      if (launches.size() > 2 * max_launches) throw InputError("it has too many launches");
      if (!names.insert(launch_name(launches.back())).second)
        throw InputError("two launches have one number");
    }
    if (reader_->json("summary").at("launches") != launches.size())
      throw InputError("launches are missing");
    return launches;
  });
}

std::size_t RecordingFile::trace_count() const {
  return refusing_damage([&] { return reader_->trace_sizes().size(); });
}

trace::Trace RecordingFile::trace(std::size_t index) const {
  return refusing_damage([&] {
    const std::size_t size = reader_->trace_sizes().at(index);
    if (size > max_recording_bytes) throw InputError("a trace exceeds 4 GiB");
    std::string stream;
    for (std::size_t piece = 0; piece * trace_piece_bytes < size; ++piece)
      stream += decompressed(*reader_->frame(trace_blob(index, piece)), trace_piece_bytes);
    if (stream.size() != size)
      throw InputError("a trace is not of the size that the summary gives");
    return trace::trace_from(stream);
  });
}

const std::vector<RecordedLaunch>& RecordingFile::launches() {
  if (launches_) return *launches_;
  std::vector<RecordedLaunch> all = index();
  for (std::size_t position = 0; position < all.size(); ++position) {
    refusing_damage([&] {
      const Json fields = reader_->json(launch_blob(position));
      Blobs blobs;
      for (const Json& name : fields.at("blobs")) blobs[name] = reader_->text(name);
      RecordedLaunch launch = launch_from(fields, blobs);
      load_frames(launch, [&](const std::string& name) { return reader_->frame(name); });
      require_sound(launch);
      if (launch_name(launch) != launch_name(all[position]) || launch.end != all[position].end)
        throw InputError("a launch is not as its index says");
      all[position] = std::move(launch);
    });
  }
  return launches_.emplace(std::move(all));
}

}  // namespace clbench::recording
