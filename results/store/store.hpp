#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/result.hpp"
#include "results/run.hpp"

namespace clbench {

/// How much of each result to read.
enum class Depth {
  summary,   ///< everything but plans and pictures
  evidence,  ///< everything
};

/// One clbench database. Every method throws InputError, naming the file, when it cannot do its
/// job.
class Store {
 public:
  /// Creates the database if there is none, and migrates an older one.
  static Store open_to_write(const std::filesystem::path& path);
  /// Creates and changes nothing.
  static Store open_to_read(const std::filesystem::path& path);

  Store(Store&&) noexcept;
  ~Store();

  RunId begin_run(const Run& run);
  /// One transaction: when it returns, the results outlive a SIGKILL, all or none.
  void add_results(RunId run, const std::vector<Result>& results);
  void finish_run(RunId run, Moment finished, const Properties& conditions);

  /// Oldest first, by start time, without their requests.
  std::vector<Run> runs() const;
  /// The run with this id, or else the newest with this label.
  Run find_run(const std::string& id_or_label) const;
  Run run(RunId id) const;
  std::vector<Result> results(RunId run, Depth depth = Depth::summary) const;

 private:
  struct Connection;
  explicit Store(std::unique_ptr<Connection> connection);
  std::unique_ptr<Connection> connection_;
};

}  // namespace clbench
