#pragma once

// The names of OpenCL's constants, and the types of the answers to its queries.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "plans/trace/table.hpp"

namespace clbench::trace {

struct Constant {
  std::string_view name;
  Word value = 0;
  /// For a query or a property, the C type of its value, with "[]" after that of an array.
  std::string_view type;
};

/// The constants of a C type such as "cl_mem_flags". Those of "cl_int" are the error codes, and
/// those of "execution_status" the states of a command.
std::span<const Constant> constants_of(std::string_view type);

std::optional<Word> constant_named(std::string_view name);

/// A C expression for the number: "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR", or digits.
std::string constant_text(const Type& type, Word value);

struct AnswerType {
  Type type;
  bool is_array = false;  ///< the driver decides how many elements there are

  bool has_fixed_size() const { return !is_array && type.is != Type::Class::text; }
};

/// What the query or property `name`, a constant of the type `names`, has as its value.
std::optional<AnswerType> answer_type(std::string_view names, Word name);

/// The type of each item of a list of properties whose C type is `list`.
std::vector<Type> property_types(const Type& list, std::span<const Word> items);

}  // namespace clbench::trace
