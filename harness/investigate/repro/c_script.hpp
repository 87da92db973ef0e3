#pragma once

#include "plans/trace/trace.hpp"
#include "results/result.hpp"

#include <map>
#include <string>

namespace clbench::repro {

/// The C that goes with one call of a trace.
struct CallNotes {
  std::string before;  ///< whole lines
  std::string after;
  std::string function;                          ///< a helper that stands in; else empty
  std::map<std::string, std::string> arguments;  ///< expressions that stand in, by parameter
  /// The statement that judges the variable `error` afterwards. An empty one demands success.
  std::string judgement;
  bool left_out = false;  ///< the call is not made at all
};

/// What a repro.c does: a trace's calls, and the C around them that prepares and checks memory.
struct CScript {
  trace::Trace trace;
  std::map<std::size_t, CallNotes> notes;  ///< by the call's position
  std::vector<KeptFile> files;             ///< that the program reads from its folder

  /// False if commands may still be at work at the end, under which a driver may not shut down.
  bool runs_exit_handlers = true;

  /// Returns an expression that points at these bytes. Long runs go into a file, which
  /// gets a name of its own unless `file` is one.
  std::string constant_bytes(const Bytes& bytes, const std::string& file = {});

  /// Returns lines that put these bytes at `address`.
  std::string copy_bytes(const std::string& address, const Bytes& bytes,
                         const std::string& file = {});
};

/// Returns the name of the variable that receives an output of the call.
std::string output_name(const trace::Call& call, std::string_view parameter);

/// Returns a `struct rows` for the pointer that this call to map an image returns.
std::string mapped_rows(const trace::Call& map, const trace::Trace& trace);

}  // namespace clbench::repro
