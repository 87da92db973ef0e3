#pragma once

#include "harness/investigate/repro/c_script.hpp"
#include "plans/trace/region.hpp"

#include <set>

namespace clbench::repro {

/// The text of a repro.c's case, while it is written.
struct CText {
  std::string definitions;        ///< at file scope
  std::string before;             ///< the lines that the current call needs first
  bool shares_variables = false;  ///< several threads use them, so they are at file scope

  /// Defines a variable, and returns the text that stands to the left of its first assignment.
  /// `declarator` is its name, perhaps with `*` or `[N]`.
  std::string define(std::string_view type, const std::string& name,
                     const std::string& declarator = {});

  /// Defines a variable that starts as zeros.
  void define_zeroed(std::string_view type, const std::string& declarator);
};

/// Writes the arguments of a trace's calls as C expressions, by what the table of calls says of
/// each. The calls must be given in order.
class ArgumentWriter {
 public:
  ArgumentWriter(CScript& script, CText& text);

  std::string argument(const trace::Call& call, std::size_t position);

  std::string value(const trace::Type& type, const trace::Arg& arg);

  /// Returns the image that the call names, or null.
  const trace::Image* image_of(const trace::Call& call) const;

  /// Returns the expression for an object, with its offset.
  std::string pointer(const trace::Arg& arg) const;

  /// Has the program's binary kept in a variable, unless it already is. Returns that variable.
  std::string binary_of(trace::Object program);

 private:
  std::string input_array(const trace::Call& call, std::size_t position);
  std::string output_array(const trace::Call& call, std::size_t position);
  std::string properties(const trace::Parameter& parameter, const trace::Arg& list);
  std::string plain_bytes(const trace::Call& call, const trace::Parameter& parameter,
                          const Bytes& bytes);
  std::string answer(const trace::Call& call, std::size_t position);
  std::string host_memory(const trace::Call& call, std::size_t position);
  std::string callback(const trace::Parameter& parameter, trace::Object object);

  CScript& script_;
  CText& text_;
  std::set<trace::Object> made_;
  std::set<trace::Object> binaries_;
  std::map<trace::Object, trace::Image> images_;
  std::size_t sources_ = 0;
};

}  // namespace clbench::repro
