#pragma once

// The driver that a trace is played on, and what the trace's names stand for there.

#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "plans/trace/native.hpp"
#include "plans/trace/region.hpp"

namespace clbench::player {

using trace::Arg;
using trace::Call;
using trace::Function;
using trace::Kind;
using trace::Object;
using trace::Region;
using trace::Word;

/// Memory of the host's for one call, between two guard zones.
class HostBlock {
 public:
  /// It lies as far into a page as `recorded_address` did. Throws std::bad_alloc.
  HostBlock(const Region& rows, Word size, Word recorded_address);

  std::uint8_t* start() { return start_; }
  Word size() const { return size_; }
  /// Whether the guard zones, and with `gaps` the bytes between the rows, are as they were made.
  bool is_intact(bool gaps) const;

  const Region region;

 private:
  Word size_;
  Bytes memory_;
  std::uint8_t* start_;
};

class Target {
 public:
  explicit Target(Word root);

  /// Null if the loader or the driver lacks it.
  void* function(Function wanted);
  const trace::Asker ask;

  Word handle(Object object) const;
  bool has(Object object) const;
  void bind(Object object, Word value);
  /// Binds SVM or an object's host memory, so that pointers into it have names.
  void bind_memory(Object object, Word address, Word size);
  Arg named(const trace::Type& type, Word value) const;

  const Word device;
  Word platform = 0;
  trace::DeviceInfo info;
  std::map<Object, std::unique_ptr<HostBlock>> host_blocks;
  std::map<Object, Region> mapped_regions;  ///< with the pitches that the driver chose
  std::map<Object, Bytes> binaries;         ///< of the programs that the trace asked for them

 private:
  std::vector<void*> functions_;
  std::unordered_map<Word, Word> handles_;  ///< by Object::key
  std::map<std::pair<Kind, Word>, Object> names_;
  std::map<Word, std::pair<Object, Word>> memories_;  ///< by address, with sizes
};

}  // namespace clbench::player
