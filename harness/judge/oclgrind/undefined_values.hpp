#pragma once

#include <functional>
#include <map>
#include "harness/judge/oclgrind/call.hpp"
#include "plans/simulation.hpp"

namespace clbench::simulator {

using DiagnosticSink = std::function<void(Diagnostic)>;

/// Finds the values that the language leaves undefined and Oclgrind does not report. Under the
/// variation `undefined_values` it also changes them, so that the outputs show whether they matter.
class UndefinedValues {
 public:
  UndefinedValues(const Variation& variation, DiagnosticSink report);

  /// Fills private or local memory, which Oclgrind has made zero, with junk.
  void fill(std::uint8_t* memory, std::size_t bytes) const;

  /// Notes that the instruction that is running reads out of bounds.
  void note_bad_read() { has_read_badly_ = true; }

  void check(const Executed& executed);
  void forget(const WorkItem& item) { members_.erase(&item); }

 private:
  /// The member of a struct that a pointer was made from.
  struct Member {
    std::size_t start = 0;
    std::size_t bytes = 0;
  };

  void found(const Executed& executed, unsigned lane, Diagnostic::Kind kind, const char* text);
  void check_load(const Executed& executed);
  void load_valid_lanes(const Executed& executed);
  void check_arithmetic(const Executed& executed, unsigned lane);
  void check_pointer(const Executed& executed);

  Variation variation_;
  DiagnosticSink report_;
  std::uint8_t junk_;
  bool has_read_badly_ = false;
  std::map<const WorkItem*, std::map<std::size_t, Member>> members_;
};

}  // namespace clbench::simulator
