#pragma once

// The table of calls in calls.def, as data.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clbench::trace {

/// Every argument of every OpenCL call fits one. Signed values are sign-extended.
using Word = std::uint64_t;

enum class Function : std::uint16_t {
#define CALL(name, ...) name,
#include "plans/trace/calls.def"
};

/// The kinds of thing that a trace names. Recordings hold these numbers.
enum class Kind : std::uint8_t {
  none,
  platform,
  device,
  context,
  queue,
  mem,
  sampler,
  program,
  kernel,
  event,
  command_buffer,
  sync_point,
  callback,  ///< one registration of a function of the program's
  svm,       ///< an allocation
  mapping,   ///< the pointer that one call to map returned
  host,      ///< the program's own memory, as one call was given it
};
inline constexpr std::size_t kind_count = static_cast<std::size_t>(Kind::host) + 1;

/// As in "queue", with which the names of such objects start.
std::string_view name_of(Kind kind);

/// The type of a scalar, or of one element of an array.
struct Type {
  enum class Class : std::uint8_t {
    number,
    handle,
    pointer,    ///< into SVM or host memory
    text,       ///< `data` holds it, with no terminator
    binary,     ///< `data` holds it, and `object` is the program that gave it, if that is known
    structure,  ///< `items` are its fields
  };
  std::string_view name;  ///< in C; constants_of(name) has the names of a number's values
  Class is = Class::number;
  Kind kind = Kind::none;  ///< of a handle
  std::uint8_t bytes = 8;
  bool is_signed = false;
};

/// The type with this name in C. A name that is not known is taken for a 32-bit number.
Type type_named(std::string_view name);

struct Field {
  std::string_view name;
  Type type;
  std::size_t offset = 0;
};

/// The fields of cl_image_format, cl_image_desc or cl_buffer_region.
std::span<const Field> fields_of(const Type& structure);

/// How an argument is kept in an Arg. A null pointer is always an empty Arg.
enum class Form : std::uint8_t {
  scalar,      ///< a `number`, an `object`, text, or one structure behind a pointer
  array,       ///< `items`; an output has none until the call has returned
  properties,  ///< `items`, with the terminator
  bytes,       ///< `data`, which the driver copies at once
  argument,    ///< a kernel's: an `object`, or else `data`
  answer,      ///< a query's: `items` of the type answer_type() gives, or else `data`
  /// `object` is SVM, with an offset in `number`, or host memory that this call introduces. That
  /// has its bytes in `data`, as packed rows, and the address that it had as its one item.
  memory,
  error_code,  ///< `number` is 1 if the program asked for the code
  callback,    ///< a new `object`
  opaque,      ///< `number` is 1 unless it was null
};

enum class Direction : std::uint8_t { in, out };

struct Parameter {
  std::string_view name;
  std::string c_type;  ///< as in a cast
  Form form = Form::scalar;
  Type type;  ///< of the scalar, or of each element
  Direction direction = Direction::in;
  bool creates = false;      ///< the objects in it are new
  bool points_only = false;  ///< the call moves no bytes between this memory and the host's
  /// The parameter that holds its length. Otherwise `fixed_length` does, unless that is 0.
  std::optional<std::size_t> length;
  std::size_t fixed_length = 0;
};

enum class Action : std::uint8_t {
  create,
  retain,   ///< its one argument
  release,  ///< its one argument
  query,    ///< changes nothing
  enqueue,  ///< a command, which waits for its wait list
  record,   ///< a command into a command buffer
  wait,     ///< blocks until events or a queue are complete
  other,
  host,  ///< no call of OpenCL's, but something that the program did between them
};

struct Prototype {
  Function function{};
  std::string_view name;
  int version = 10;          ///< of OpenCL, as major * 10 + minor; 0 for an extension's call
  std::string_view section;  ///< of the OpenCL API specification
  Action action = Action::other;
  unsigned command_type = 0;  ///< CL_COMMAND_..., if it enqueues or records a command
  Parameter result;           ///< its c_type is "cl_int" if that is the error code
  std::vector<Parameter> parameters;
  // The positions of the parameters that many calls share.
  std::optional<std::size_t> wait_list, event, blocking, error_code;

  bool returns_code() const { return result.form == Form::error_code; }
  std::optional<std::size_t> find(std::string_view parameter) const;
};

inline constexpr std::size_t max_parameters = 16;

std::span<const Prototype> prototypes();
const Prototype& prototype_of(Function function);
std::optional<Function> function_named(std::string_view name);

}  // namespace clbench::trace
