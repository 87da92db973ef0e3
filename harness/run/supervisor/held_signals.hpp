#pragma once

#include <csignal>
#include <map>

namespace clbench::supervisor {

/// Holds back SIGINT, SIGTERM and SIGHUP for as long as it lives, and then raises the one that
/// came. There may be only one at a time.
class HeldSignals {
 public:
  HeldSignals();
  ~HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  bool has_one() const;
  /// Forgets the held signal, and returns whether there was one.
  bool drop() const;
  /// Whether a SIGCONT has come since the last call.
  bool was_continued() const;

 private:
  std::map<int, struct sigaction> before_;
};

}  // namespace clbench::supervisor
