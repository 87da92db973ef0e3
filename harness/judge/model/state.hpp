#pragma once

// All that the model knows after some calls. The rules read it, and so may a generator of calls.

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "harness/judge/model/expectation.hpp"
#include "harness/judge/model/order.hpp"

namespace clbench::model {

/// What every object has.
struct Life {
  std::uint64_t made_by = 0;
  std::uint64_t released_by = 0;  ///< the call that dropped the program's last reference
  std::int64_t references = 1;    ///< the program's
  std::int64_t dependents = 0;    ///< objects that keep it in being
  Object context;
  Object parent;  ///< that it keeps in being: a sub-buffer's buffer, or a kernel's program
  std::shared_ptr<const Call> creation;  ///< null for a command's event
  bool answered_since_release = false;   ///< a query has shown that the driver still has it
};

/// Bytes that buffers, their sub-buffers and images, or SVM share.
struct Storage {
  struct Access {
    CommandId command = 0;
    Region region;
    bool writes = false;
    bool certain = true;
  };

  Contents contents;
  std::uint64_t epoch = 0;            ///< its contents are void if State::epoch is later
  std::vector<Access> accesses;       ///< by commands that may be running
  std::vector<CommandId> untracked;   ///< those whose accesses did not fit
  std::vector<std::uint32_t> mapped;  ///< indices into State::mappings
  std::uint32_t views = 0;            ///< the objects that have shared it
  std::uint32_t held_commands = 0;    ///< that will touch it
  std::uint64_t unmapped_change =
      0;                     ///< the host_write that changed it with no map, until a command writes
  bool was_written = false;  ///< by a command
};

/// A buffer, an image, a pipe or an SVM allocation.
struct Memory {
  std::shared_ptr<Storage> storage;
  Word offset = 0;  ///< in the storage
  Word size = 0;
  Word type = 0;                         ///< CL_MEM_OBJECT_..., or 0 for SVM
  Word flags = 0;                        ///< with those that it inherits
  std::optional<trace::Image> image;     ///< with the pitches of its storage
  Arg host_pointer;                      ///< null unless it uses the host's memory
  std::vector<std::uint32_t> open_maps;  ///< whose unmap has not been enqueued
  std::vector<CommandId> map_commands;   ///< its maps and unmaps that may not be done
};

struct Place {
  Object object;
  std::shared_ptr<Storage> storage;
  Region region;  ///< in the storage
};

struct Mapping {
  Place place;
  Word flags = 0;
  CommandId command = 0;
  std::uint64_t mapped_by = 0;
  bool blocked = false;  ///< the call that mapped it did
  std::uint64_t unmapped_by = 0;
};

/// What one launch does with the memory of each of its kernel's arguments.
struct Footprint {
  struct Part {
    Region region;  ///< from where the argument points; its offset wraps round if it is before that
    bool writes = false;
    bool certain = true;
  };
  struct Use {
    bool may_read = true;  ///< anywhere, besides the parts
    bool may_write = true;
    std::vector<Part> parts;
  };
  std::vector<Use> arguments;
};

/// What a command does to memory.
struct Effect {
  struct Touch {
    Place place;
    trace::KernelAccess access;
    bool keeps_contents = false;  ///< even a kernel that breaks its promises cannot write there
  };

  std::optional<Place> from, to;
  std::shared_ptr<const Source> value;  ///< for `to`, if there is no `from`; null if unknown
  Arg arrives;                          ///< where the host finds the bytes of `from`
  std::vector<Touch> touches;           ///< their contents are unknown afterwards
  std::optional<std::uint32_t> maps, unmaps;
  std::optional<Storage::Access> host;  ///< its source or target, by the address that it had
};

struct Command {
  std::uint64_t call = 0;
  Function function{};
  Object queue;  ///< none for a user event
  Object event;
  Object kernel;                ///< that it launches
  std::vector<Effect> effects;  ///< until it is free; a command buffer's has several
  std::int32_t error = 0;       ///< that a user event was set to
  bool terminated = false;      ///< it was the first to wait for a user event that failed
  bool contested = false;       ///< another thread enqueued at the same time
  bool status_may_lag = false;  ///< only its own blocking call has shown it to be complete
  bool runs_kernel = false;     ///< one that the model knows nothing of
};

struct Queue {
  QueueId id = 0;
  Object device;
  Word properties = 0;
  std::uint32_t flushed = 0;  ///< of its first commands
};

struct Context {
  std::vector<Object> devices;  ///< empty if it was made from a type
  std::uint32_t held_commands = 0;
  bool lost = false;  ///< a command was terminated, and what follows is implementation-defined
};

struct Program {
  enum class Built { no, object, library, executable, unknown };
  Built built = Built::no;
  bool from_binary = false;  ///< one that this driver gave
  bool was_built = false;    ///< by a call on this very object
  std::string options;
  std::string known_source;  ///< empty unless it was made from a source of known_kernels.hpp alone
  std::int64_t kernels = 0;
  std::shared_ptr<std::set<std::string>> kernel_names;  ///< known to be in it; binaries share them
};

struct Kernel {
  std::string name;
  std::map<Word, Arg> arguments;
  std::map<Word, Word> null_sizes;  ///< of the arguments that have no value, as in local memory
  /// For each argument that was set since the last launch, the thread and the call that did it.
  std::map<Word, std::pair<std::uint32_t, std::uint64_t>> setters;
  std::map<std::uint32_t, std::uint64_t>
      overwritten;                ///< by thread: another's call that undid its own
  std::vector<Arg> svm_pointers;  ///< that it may reach through others
};

struct CommandBuffer {
  Object queue;
  bool finalized = false;
  std::vector<Effect> effects;
  bool runs_kernel = false;
  std::optional<CommandId> last_run;
};

struct Callback {
  Object subject;
  Function function{};  ///< that registered it
  Word status = 0;      ///< that an event's callback waits for
  std::uint64_t registered_by = 0;
  bool has_run = false;
};

/// A blocking call that has not returned.
struct Wait {
  std::uint64_t call = 0;
  std::vector<CommandId> commands;
  std::optional<std::pair<QueueId, std::uint32_t>> queue;  ///< and its length, for clFinish
  bool is_own_command = false;
};

struct State {
  template <class Value>
  using ByObject = std::unordered_map<Word, Value>;  ///< by Object::key

  ByObject<Life> lives;
  ByObject<Context> contexts;
  ByObject<Queue> queues;
  ByObject<Memory> memories;
  ByObject<Program> programs;
  ByObject<Kernel> kernels;
  ByObject<CommandId> events;
  ByObject<CommandBuffer> command_buffers;
  ByObject<Callback> callbacks;
  ByObject<std::vector<Object>> destructors;  ///< of each object, in the order of registration
  ByObject<std::uint32_t> mapping_indices;
  ByObject<CommandId> host_sources;  ///< the command that reads or writes that host memory
  ByObject<Object> host_owners;      ///< the object that uses it as its storage
  std::map<Object, trace::DeviceInfo> device_infos;
  std::map<Object, trace::KernelInfo> kernel_infos;

  Order order;
  std::deque<Command> commands;  ///< by CommandId
  std::vector<Mapping> mappings;
  std::map<std::uint32_t, Wait> waits;                ///< by thread
  std::map<std::uint32_t, Object> running_callbacks;  ///< by thread
  /// For each queue, its last command that another queue waits for, and the call that does.
  std::map<Object, std::pair<CommandId, std::uint64_t>> awaited;

  std::shared_ptr<const Footprint> next_launch;  ///< null if nothing is known of it
  std::deque<Storage::Access> host_accesses;     ///< the latest of the commands that may be running
  /// The calls whose commands may write bytes while another command does.
  std::unordered_set<std::uint64_t> racing_writers;

  bool predicts_bytes = true;
  std::uint64_t epoch = 0;  ///< rises when a race makes every prediction void
  std::unordered_map<CommandId, std::pair<std::uint64_t, Arrival>> coming;  ///< with their epochs
  std::vector<CommandId> newly_done;  ///< since the last call returned
  std::size_t running_kernels = 0;
  bool saw_every_call = true;  ///< no function outside the table has been called
  std::vector<Finding> findings;

  /// Null if there is no such object.
  template <class Map>
  static auto* find(Map& map, Object object) {
    const auto found = map.find(object.key());
    return found == map.end() ? nullptr : &found->second;
  }
  const Life* life(Object object) const { return find(lives, object); }
  const Memory* memory(const Arg& arg) const { return find(memories, arg.object); }
  Object context_of(Object object) const;
  /// The context of the first object that the call names.
  Object context_of(const Call& call) const;
  /// The queue that a command goes to, or that its command buffer was made for.
  Object queue_of(const Call& call) const;
  /// Null if nothing is known of the device. A sub-device is like its parent.
  const trace::DeviceInfo* device_info(Object device) const;
  /// Of the device that the call concerns, or else of the first that was described.
  const trace::DeviceInfo* device_info(const Call& call) const;
  const trace::KernelInfo* kernel_info(Object kernel) const;
  /// The commands of the events in the call's wait list.
  std::vector<CommandId> awaited_by(const Call& call) const;
  void report(Finding finding);
};

Order::Kind order_kind_of(const Call& call);

/// The value after `name` in a list of properties.
std::optional<Word> property(const Arg& list, Word name);

/// The properties of the queue that the call creates.
Word queue_properties(const Call& call);

/// Where a valid command reads (`side` is "src"), writes ("dst"), or does its one thing ("").
std::optional<Place> place_of(const State& state, const Call& call, std::string_view side);

/// Returns the bytes from where a kernel's argument or a pointer points to the end of its object.
std::optional<Place> rest_of(const State& state, const Arg& arg);

/// What a valid command will do. Maps are not given their indices.
Effect effect_of(const State& state, const Call& call);

/// Carries out the effects of a command that has become free, and reports its hazards.
void execute(State& state, CommandId command);

/// Where a host_write lands, unless that is nowhere.
std::optional<Place> written_place(const State& state, const Call& call);

/// Whether a command that may not be done touches the storage.
bool is_busy(const State& state, const Storage& storage);

/// The storage's contents, less what a race has made void.
Contents& contents_of(const State& state, Storage& storage);

/// Changes the state as a call that succeeds does when it begins.
void update(State& state, const Call& call, const Expectation& expected);

}  // namespace clbench::model
