#pragma once

// A sequence of OpenCL calls, as data.

#include <compare>
#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plans/snapshot.hpp"
#include "plans/trace/facts.hpp"
#include "plans/trace/table.hpp"

namespace clbench::trace {

/// The name of something that a call made. No name is used twice, though drivers reuse handles.
/// Platforms and root devices need no call that makes them: they stand for the target's.
struct Object {
  Kind kind = Kind::none;
  std::uint32_t number = 0;  ///< from 1, among its kind

  explicit operator bool() const { return kind != Kind::none; }
  bool operator==(const Object&) const = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): Clang 14 takes the ordering's 0 for a pointer.
  std::strong_ordering operator<=>(const Object&) const = default;
  Word key() const { return Word{static_cast<std::uint8_t>(kind)} << 32 | number; }
};

/// Bytes that never change. Copies share them, and long runs are kept compressed.
class Data {
 public:
  static constexpr std::size_t most_plain = 4096;

  Data() = default;
  explicit Data(std::span<const std::uint8_t> bytes);
  explicit Data(Snapshot snapshot);

  std::size_t size() const { return snapshot_ ? snapshot_->bytes : plain().size(); }
  bool empty() const { return size() == 0; }
  /// These throw InputError if compressed bytes are damaged.
  Bytes bytes() const;
  std::string text() const;

  /// Unless it is empty, it is kept as exactly one of these two.
  std::span<const std::uint8_t> plain() const;
  const Snapshot* snapshot() const { return snapshot_.get(); }

 private:
  std::shared_ptr<const Bytes> plain_;
  std::shared_ptr<const Snapshot> snapshot_;
};

/// An argument or a result. Its parameter's Form says which parts it has. A handle that the
/// recorder could not name has only its `number`.
class Arg {
 public:
  Arg() = default;
  template <std::integral Number>
  Arg(Number value) : number(static_cast<Word>(value)) {}
  Arg(Object named, Word offset = 0) : number(offset), object(named) {}

  static Arg list(std::vector<Arg> items);
  static Arg of(Data data);
  static Arg text(std::string_view text);
  /// The same number and object, with these contents.
  Arg with(std::vector<Arg> items, Data data = {}) const;

  bool is_null() const { return number == 0 && !object && !contents_; }
  bool has_contents() const { return contents_ != nullptr; }
  std::span<const Arg> items() const;
  /// A null Arg if there is no such item.
  const Arg& item(std::size_t index) const;
  const Data& data() const;

  Word number = 0;
  Object object;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

/// The place that a call came from: the address of an instruction within the calling one.
struct Site {
  std::string module;   ///< a file's path
  Word address = 0;     ///< as the file's own symbols and debug information count
  Word module_key = 0;  ///< what key_of_module gave when the call was made
};

/// Tells one build of an ELF file from another, by the first page, which holds its build id.
/// Returns 0 if that cannot be read.
Word key_of_module(const std::string& file);

struct Call {
  Function function{};
  std::vector<Arg> args;  ///< one for each parameter
  Arg result;             ///< the object that it makes, if it returns one
  /// The error code that it gave. It has none if it was written by hand, or never returned.
  std::optional<std::int32_t> status;
  /// From 1, as `bench show --calls` prints it. It never falls, and survives removing other calls.
  std::uint64_t number = 0;
  /// The number of the last call that began before this one returned; 0 if none did.
  std::uint64_t returns_after = 0;
  std::uint32_t thread = 0;  ///< from 0. A callback has a thread of its own.
  std::uint32_t site = 0;    ///< from 1 in Trace::sites; 0 if unknown
  std::uint64_t start_ns = 0;
  std::uint64_t duration_ns = 0;
  /// For a query of a command that must not have started: how long it is given to start wrongly.
  std::uint32_t pause_ms = 0;

  /// The `returns_after` of a call that the program never came back from.
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  const Prototype& prototype() const { return prototype_of(function); }
  bool failed() const { return status.value_or(0) != 0; }
  /// The argument for the parameter of that name, or a null Arg if the function has none.
  const Arg& operator[](std::string_view parameter) const;
  /// Throws std::bad_optional_access if the function has no such parameter.
  Arg& at(std::string_view parameter);
  /// Whether it returns only when commands have completed.
  bool blocks() const;
  std::span<const Arg> wait_list() const;
  /// The event of its command, if it asks for one.
  Object event() const;
  /// How many elements or bytes the table gives the argument at `position`.
  Word length_of(std::size_t position) const;
};

struct Trace {
  std::vector<Call> calls;  ///< in the order in which they began
  std::vector<Site> sites;
  /// As the recording's driver described them. The player asks its own driver again.
  std::map<Object, DeviceInfo> devices;
  std::map<Object, KernelInfo> kernels;
  std::uint64_t calls_left_out = 0;  ///< that came after the last, for lack of room
  bool program_failed = false;       ///< the recorded program did not end well
};

/// The detail of an `error` that is a program's misuse of the API starts with this.
inline constexpr std::string_view misuse_words = "the program's bug: ";
/// The player announces this as the kernel once it has launched any, for kernels may spoil memory.
inline constexpr std::string_view own_kernels = "calls";

/// Visits each object that the call brings into being, or each other one that it names. A call
/// cannot stay in a trace that lacks one of the second sort, unless that is a platform or a root
/// device, is only in its wait list, or is only an answer.
void for_each_made(const Call& call, const std::function<void(Object)>& visit);
void for_each_used(const Call& call, const std::function<void(Object)>& visit);

/// Visits the beginning and the return of each call, by position, in the order in which they
/// happened. Calls that never returned are visited last.
void for_each_step(const Trace& trace, const std::function<void(std::size_t)>& begins,
                   const std::function<void(std::size_t)>& returns);

/// The highest number that each Kind of object has in the trace.
std::array<std::uint32_t, kind_count> highest_numbers(const Trace& trace);

/// How many of its entries are OpenCL calls, and not the host's own doing.
std::size_t api_call_count(const Trace& trace);

/// Throws InputError unless each argument has the form and the length that the table gives it.
void require_well_formed(const Call& call);

}  // namespace clbench::trace
