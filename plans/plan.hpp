#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plans/oracle.hpp"
#include "plans/scalar.hpp"
#include "results/result.hpp"
#include "support/bytes.hpp"

namespace clbench {

/// All ones: a NaN in every floating-point type, so no check accepts an unwritten value.
inline constexpr std::uint8_t poison_byte = 0xff;
/// Unlike the poison, and huge in every type, so that a read from a guard spoils the result too.
inline constexpr std::uint8_t guard_byte = 0xfd;
/// On each side of a buffer, at least.
inline constexpr std::size_t guard_bytes = 4096;

struct Poison {};
/// Repeated until the buffer is full.
struct Literal {
  Bytes bytes;
};
/// Uniform in [low, high) before rounding, and the same on every host. Element i is
/// `low + (high - low) * random_fraction(seed, i)` in doubles, floored for an integer type.
/// Where that spans 2^64, the 11 bits that a double leaves zero are those of `random_bits`.
struct Random {
  Scalar type = Scalar::f32;
  std::uint64_t seed = 0;
  double low = 0;
  double high = 1;
};
using Contents = std::variant<Poison, Literal, Random, Snapshot>;

/// With OpenCL's numbers.
enum class ImageKind : unsigned {
  two_d = 0x10f1,
  three_d,
  two_d_array,
  one_d,
  one_d_array,
  one_d_buffer,
};

/// Makes a buffer an image, which has no guard zones. The format is in OpenCL's constants.
struct ImageShape {
  unsigned channel_order = 0;
  unsigned channel_type = 0;
  std::size_t width = 0;
  std::size_t height = 0;  ///< or the layers of a 1-D array
  std::size_t depth = 1;   ///< or the layers of a 2-D array
  ImageKind kind = ImageKind::two_d;
};

struct Buffer {
  std::string name;
  std::size_t bytes = 0;
  Contents contents;
  bool output = false;  ///< read back for the check
  bool reset = false;   ///< given its contents again before each timed repetition
  std::optional<ImageShape> image;
  /// Makes it coarse-grained SVM. Wherever it really is, the plan's pointers take it to be here.
  std::optional<std::uint64_t> svm_address;
};

struct Value {
  Bytes bytes;
};
struct LocalMemory {
  std::size_t bytes = 0;
};
/// The modes are in OpenCL's constants.
struct Sampler {
  bool normalized = false;
  unsigned addressing = 0;
  unsigned filter = 0;
};
struct NullBuffer {};
/// A sub-buffer, or a pointer into SVM.
struct BufferPart {
  BufferId buffer{};
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

using Argument = std::variant<BufferId, Value, LocalMemory, Sampler, NullBuffer, BufferPart>;

/// The buffer that an argument is, or is a part of.
std::optional<BufferId> buffer_of(const Argument& argument);

/// A program in the form that one driver compiled it to. It loads nowhere else.
struct ProgramBinary {
  std::string platform;  ///< CL_PLATFORM_NAME of that driver
  std::string bytes;

  bool operator==(const ProgramBinary&) const = default;
};

struct Program {
  std::string source;
  std::string options;
  bool must_fail = false;  ///< the program is invalid, and building it is the driver's error
  bool is_spirv = false;   ///< `source` is a SPIR-V module
  std::map<unsigned, Bytes> constants;  ///< SPIR-V's specialisation constants, by id
  /// If there are any, they are compiled apart and linked with `options`. They have no units.
  std::vector<Program> units;
  bool may_fail = false;  ///< nothing shows that it is portable, so refusing it is a `skip`
  std::optional<ProgramBinary> binary;  ///< If there is one, `source` is empty.

  bool operator==(const Program&) const = default;
};

struct Launch {
  std::size_t program = 0;  ///< an index into Plan::programs
  std::string kernel;
  std::vector<Argument> arguments;
  std::vector<std::size_t> global;  ///< one to three sizes
  std::vector<std::size_t> local;   ///< empty lets the driver choose
  std::vector<std::size_t> offset;  ///< empty for none
};

/// clEnqueueFillBuffer over a whole buffer.
struct FillBuffer {
  BufferId buffer{};
  Bytes pattern;
};

/// A call into a peer library, which the worker knows by name.
struct LibraryCall {
  std::string function;
  std::vector<BufferId> buffers;
  std::map<std::string, std::size_t> sizes;
};

using Step = std::variant<Launch, FillBuffer, LibraryCall>;

/// The buffers after the steps have run once. Only outputs are filled in.
struct Outputs {
  std::vector<Bytes> buffers;

  template <class T>
  std::span<const T> view(BufferId id) const {
    return view_as<T>(buffers.at(static_cast<std::size_t>(id)));
  }
};

/// What a timed job's samples are.
enum class Sampling {
  repeated,   ///< passes, of which a process makes many
  once_cold,  ///< what a process does only once, such as a build, with an empty kernel cache
  once_warm,  ///< the same, with the cache that an earlier process has left
};

/// Everything that one case does on one device, and how to tell whether that was right. It is data:
/// `bench` makes it once, and what it fingerprints is what it sends to workers and stores.
struct Plan {
  std::vector<Program> programs;
  std::vector<Buffer> buffers;
  std::vector<Step> steps;  ///< run in order; one pass through them is what gets timed
  bool timed = true;
  Work work;
  Oracle oracle;
  /// Nobody has vouched for it, so its author's mistakes are ruled out before a driver is blamed.
  bool unchecked = false;
  /// Unless `repeated`, the time is that of building the programs and running the steps once.
  Sampling sampling = Sampling::repeated;

  BufferId add(Buffer buffer);
  const Buffer& buffer(BufferId id) const;
  /// The first buffer called `name`, if any.
  std::optional<BufferId> find(std::string_view name) const;
};

/// SplitMix64's output for a counter.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t z = seed * 0xd1342543de82ef95U + (index + 1) * 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

/// The same, as a number in [0, 1).
constexpr double random_fraction(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(static_cast<std::int64_t>(random_bits(seed, index) >> 11)) * 0x1p-53;
}

/// A buffer's bytes before the first step.
Bytes initial_bytes(const Buffer& buffer);

/// The plan in the form that every later release reads.
PackedPlan packed(const Plan& plan);

/// Every snapshot of the plan's buffers, so that their frames can be filled in or taken out.
std::vector<Snapshot*> snapshots_in(Plan& plan);

/// The inverse of packed. Throws InputError if that is not a plan.
Plan unpacked(const PackedPlan& plan);

/// Changes whenever the work does: source, options, inputs, arguments or launch shape.
std::string fingerprint_of(const Plan& plan);

}  // namespace clbench
