#pragma once

// Follows the memory that the host shares with OpenCL, to learn what the host wrote there. It only
// looks at the memory when the program makes a call, and adds no wait and no command.

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "harness/capture/calls/memory.hpp"
#include "plans/trace/native.hpp"

namespace clbench::calls {

using trace::Arg;
using trace::Call;
using trace::Object;

bool makes_unordered_queue(const Call& call);

/// It may report a change that the program had the right to make: the model decides that.
class HostMemory {
 public:
  /// Where its observations go.
  class Output {
   public:
    virtual ~Output() = default;
    virtual void host_call(trace::Function function, std::vector<Arg> args) = 0;
    /// The bytes at `address` are what the earlier call's argument received.
    virtual void received(std::size_t position, std::size_t parameter, const Arg& arg, Word address,
                          const Region& region) = 0;
  };

  HostMemory(Output& output, Destination destination)
      : output_(output), destination_(destination) {}

  /// A pointer into SVM or into an object's host memory; otherwise just its address.
  Arg pointer(Word address) const;
  /// The mapping of that object at that address, which is an old one if none is open.
  Arg mapping(Object memory, Word address) const;
  /// The bytes that the call's memory argument at `parameter` covers.
  Region region_of(const Call& call, std::size_t parameter) const;

  /// Reports what the host has written that the call will see.
  void before(const Call& call, const trace::Words& words);
  /// Takes a call that has succeeded, and that is at `position` in the stream.
  void after(const Call& call, const trace::Words& words, Word result, std::size_t position);

 private:
  /// SVM, or the host memory of an object.
  struct Block {
    Object name;
    Word size = 0;
    bool fine_grained = false;
    std::int64_t references = 1;
    std::int64_t maps = 0;
    std::optional<Word> hash;  ///< while nothing but the host can have changed it
    std::set<Object> queues;   ///< whose commands may be changing it
  };

  struct Mapping {
    Arg name;
    Region region;
    bool writes = false;
  };

  /// The host's side of a non-blocking transfer.
  struct Transfer {
    Object queue, event;
    Arg arg;
    Word address = 0;
    Region region;
    std::size_t position = 0, parameter = 0;
    int checks = 0;

    bool meets(Word start, Word end) const {
      return start < address + region.end() && address < end;
    }
  };

  using Blocks = std::map<Word, Block>;  ///< by address

  Blocks::iterator block_at(Word address);
  std::optional<Word> address_of(const Arg& arg) const;
  void use(const Arg& arg, Object queue, bool looks);
  void write(const Arg& to, Word address, const Region& region);
  void check_sources();
  void note_creation(const Call& call, const trace::Words& words, Word result);
  void note_map(const Call& call, const trace::Words& words, Word result);
  void note_transfer(const Call& call, const trace::Words& words, std::size_t position);
  void note_wait(const Call& call);

  Output& output_;
  Destination destination_;
  Blocks blocks_;
  std::set<Word> busy_blocks_;
  std::map<Object, Word> block_addresses_;  ///< of SVM, and of each object that uses host memory
  std::set<Object> owners_;                 ///< the objects that were made on host memory
  std::map<Object, trace::Image> images_;
  std::map<Object, std::map<Word, Arg>> arguments_;  ///< of each kernel, those in blocks
  std::multimap<std::pair<Object, Word>, Mapping> mappings_;
  std::map<std::pair<Object, Word>, Arg> old_mappings_;
  std::set<Object> unordered_queues_;
  std::deque<Transfer> sources_, targets_;
};

}  // namespace clbench::calls
