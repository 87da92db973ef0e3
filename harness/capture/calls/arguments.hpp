#pragma once

// Turns the words of a call into the arguments of a trace.

#include <array>
#include <map>
#include <string>
#include <unordered_map>

#include "harness/capture/calls/host_memory.hpp"

namespace clbench::calls {

class Arguments {
 public:
  Arguments(const HostMemory& memory, Destination destination)
      : memory_(memory), destination_(destination) {}

  /// Fills in the call's arguments as they are when it begins, with names for what it will make.
  void load_inputs(Call& call, const trace::Words& words);
  /// Fills in its outputs, and binds those names to the handles that it returned.
  void load_results(Call& call, const trace::Words& words, Word result);

  void bind(Object name, Word handle) {
    names_.at(static_cast<std::size_t>(name.kind))[handle] = name.number;
  }
  /// A platform or a device that has no name yet is given one.
  Arg named(const trace::Type& type, Word value);
  /// Lets later calls name the program whose binary they are given.
  void note_binary(Object program, const trace::Data& binary) {
    binaries_[hash_of(binary)] = program;
  }

 private:
  Object fresh(trace::Kind kind) { return {kind, ++highest_.at(static_cast<std::size_t>(kind))}; }
  Arg known(trace::Kind kind, Word handle) const;
  Arg input(const Call& call, const trace::Words& words, std::size_t position);
  Arg array(const trace::Type& type, Word address, Word count, const Arg& lengths);
  Arg properties(const trace::Type& type, Word address);
  Arg bytes(Word address, Word size) const;
  Arg memory(const Call& call, std::size_t position, Word address);

  const HostMemory& memory_;
  Destination destination_;
  const trace::Namer namer_ = [this](const trace::Type& type, Word value) {
    return named(type, value);
  };
  /// By kind and handle. An entry outlives its object, so that a use after release has a name.
  std::array<std::unordered_map<Word, std::uint32_t>, trace::kind_count> names_;
  std::array<std::uint32_t, trace::kind_count> highest_{};
  std::unordered_map<Word, Object> binaries_;
  Word sync_scope_ = 0;  ///< sync points are numbered within their command buffer
};

}  // namespace clbench::calls
