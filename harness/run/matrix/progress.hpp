#pragma once

#include <mutex>
#include <ostream>
#include <string>

#include "results/result.hpp"
#include "support/stopwatch.hpp"

namespace clbench::matrix {

/// Tells how a run is going: on a terminal, one line that is redrawn and a line for each failure;
/// in a log, a line for each result. Any thread may call it.
class Progress {
 public:
  Progress(std::ostream& log, bool terminal) : log_(log), terminal_(terminal) {}
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// `effort` is in any unit that `advance` also uses; the estimate comes from it.
  void expect(std::size_t cells, double effort);
  void advance(double effort);

  /// Corrects the effort that is expected, once more of the work is known.
  void expect_more(double effort, std::size_t cells = 0);
  void working_on(const std::string& what);
  /// Call it once the results of so many cells are stored, never before.
  void finished(std::size_t cells, const std::vector<Result>& results);
  void warn(const std::string& message);
  void say(const std::string& line);

  /// For work that has no known end: it redraws the line on a terminal, and logs it now and then.
  void show_state(const std::string& line);

 private:
  void print_line(const std::string& line);
  void redraw();

  std::ostream& log_;
  bool terminal_;
  std::mutex mutex_;
  Stopwatch clock_;
  Stopwatch since_state_;  ///< since show_state last wrote to a log
  std::size_t cells_ = 0;
  std::size_t finished_ = 0;
  double effort_ = 0;
  double effort_spent_ = 0;
  std::string current_;
};

}  // namespace clbench::matrix
