#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "harness/capture/calls/arguments.hpp"
#include "harness/capture/calls/log.hpp"
#include "harness/capture/calls/sites.hpp"

namespace clbench::calls {

/// Writes the trace of one process. Any thread may call it. It holds no lock while the driver runs,
/// and nothing that goes wrong in it reaches the program: the trace stops instead.
class Recorder : private HostMemory::Output {
 public:
  /// A call between its beginning and its end.
  struct Entry {
    Call call;
    std::size_t position = 0;
    bool is_written = false;
  };

  /// `ask` makes the recorder's own queries, which are not in the trace.
  Recorder(LogLimits limits, trace::Asker ask) : log_(std::move(limits)), ask_(std::move(ask)) {}

  Sites sites;

  /// Writes the call before the driver is given it.
  Entry begin(trace::Function function, const trace::Words& words, std::uint32_t thread,
              const trace::Site* site) noexcept;
  /// Writes something that is no call of the table's own, such as a callback.
  Entry begin(trace::Function function, std::vector<Arg> args, std::uint32_t thread,
              const trace::Site* site) noexcept;
  void end(Entry& entry, const trace::Words& words, Word result) noexcept;

  /// Names a handle before the call that makes it has returned.
  void bind(Object name, Word handle);

 private:
  struct Source {
    std::size_t position = 0;
    Arg strings;
  };

  template <class Work>
  void write(Work work) noexcept;
  void put(Entry& entry, const trace::Site* site);
  bool is_serial(const Call& call);
  std::uint64_t now_ns() const;
  void describe(const Entry& entry, const trace::Words& words, Word result);
  void describe_devices(Word context);
  void note_binaries(const Call& call, const trace::Words& words);
  void inline_headers(const Call& build);

  void host_call(trace::Function function, std::vector<Arg> args) override;
  void received(std::size_t position, std::size_t parameter, const Arg& arg, Word address,
                const Region& region) override;

  std::mutex mutex_;
  Log log_;
  trace::Asker ask_;
  trace::StreamWriter writer_;
  Destination destination_{writer_, log_};
  HostMemory memory_{*this, destination_};
  Arguments arguments_{memory_, destination_};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::uint64_t calls_ = 0;
  bool has_queue_ = false;
  std::uint32_t thread_ = 0;  ///< that holds the lock
  std::unordered_map<const trace::Site*, std::uint32_t> site_numbers_;
  std::set<Word> described_devices_;
  std::map<Object, Source> sources_;  ///< of the programs that have not been built
};

}  // namespace clbench::calls
