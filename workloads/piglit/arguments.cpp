#include "workloads/piglit/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "workloads/piglit/image_formats.hpp"
#include "workloads/piglit/numbers.hpp"

namespace clbench::workloads::piglit {
namespace {

using Words = std::span<const Word>;

VectorType parse_type(const Word& word) {
  const auto digits = std::min(word.text.size(), word.text.find_first_of("0123456789"));
  if (const auto scalar = scalar_with_c_name(word.text.substr(0, digits))) {
    if (digits == word.text.size()) return {*scalar, 1};
    for (const std::size_t lanes : {2, 3, 4, 8, 16}) {
      if (word.text.substr(digits) == std::to_string(lanes)) return {*scalar, lanes};
    }
  }
  throw LineError(word.line, cited(word.text) + " is not a scalar or vector type");
}

/// Parses a word such as `float4[16]`.
void parse_buffer_type(const Word& word, TestArgument& argument) {
  const auto open = word.text.find('[');
  if (open == std::string_view::npos || !word.text.ends_with(']')) {
    throw LineError(word.line,
                    "expected a type and a length, as in int[4], not " + cited(word.text));
  }
  argument.type = parse_type({word.text.substr(0, open), word.line});
  const Word length{word.text.substr(open + 1, word.text.size() - open - 2), word.line};
  argument.length = length.count(1, max_buffer_elements);
}

/// Takes `tolerance X [ulp]` out of `words`.
Tolerance take_tolerance(std::vector<Word>& words, Scalar type) {
  const auto first = std::ranges::find_if(words, [](auto& word) { return word.is("tolerance"); });
  if (first == words.end()) return {};
  if (first + 1 == words.end()) throw LineError(first->line, "tolerance needs a value");
  const Tolerance tolerance{parse_real(first[1]), first + 2 != words.end() && first[2].is("ulp")};
  if (!std::isfinite(tolerance.amount) || tolerance.amount < 0) {
    throw LineError(first->line, "a tolerance must be finite and not negative");
  }
  if (tolerance.in_ulps && !is_floating(type)) {
    throw LineError(first->line, "only half, float and double have a tolerance in ulp");
  }
  words.erase(first, first + (tolerance.in_ulps ? 3 : 2));
  // With this many ulp, piglit's files mean that any value will do. It must still be finite.
  const bool any_value = tolerance.in_ulps && type != Scalar::f64 && tolerance.amount >= 0x1p24;
  return any_value ? Tolerance{DBL_MAX} : tolerance;
}

/// Repeats `values` until they end on a whole vector, and pads vectors of three.
Bytes stored_pattern(Words values, VectorType type) {
  Bytes pattern;
  for (std::size_t at = 0; at < std::lcm(values.size(), type.lanes); ++at) {
    const Bytes value = parse_scalar(values[at % values.size()], type.scalar);
    pattern.insert(pattern.end(), value.begin(), value.end());
    if (type.lanes == 3 && at % 3 == 2) pattern.resize(pattern.size() + value.size());
  }
  return pattern;
}

void parse_values(Words values, TestArgument& argument) {
  if (values.size() == 1 && (values[0].is("random") || values[0].is("null"))) {
    argument.fill = values[0].is("null") ? TestArgument::Fill::null : TestArgument::Fill::random;
    return;
  }
  const bool repeated = !values.empty() && values[0].is("repeat");
  if (repeated) values = values.subspan(1);
  if (values.empty()) throw LineError(argument.line, "the argument has no values");
  argument.pattern = stored_pattern(values, argument.type);
  const std::size_t wanted = argument.length * argument.type.lanes;
  if (repeated ? values.size() > wanted : values.size() != wanted) {
    throw LineError(argument.line, fmt::format("the type holds {} values, and {} are given", wanted,
                                               values.size()));
  }
}

void require_sensible(const TestArgument& argument, bool output) {
  using Kind = TestArgument::Kind;
  if (output && argument.kind != Kind::buffer && argument.kind != Kind::image) {
    throw LineError(argument.line, "arg_out must be a buffer or an image");
  }
  if (output && argument.fill != TestArgument::Fill::listed) {
    throw LineError(argument.line, "arg_out needs the values to expect");
  }
  if (argument.fill == TestArgument::Fill::null && argument.kind == Kind::image) {
    throw LineError(argument.line, "an image cannot be NULL");
  }
  if (!output && argument.tolerance.amount > 0) {
    throw LineError(argument.line, "only arg_out has a tolerance");
  }
}

}  // namespace

TestArgument parse_argument(const Entry& entry) {
  const Words words = entry.words;
  if (words.size() < 3) {
    throw LineError(entry.key.line, "an argument needs an index, a type and values");
  }
  TestArgument argument{.line = entry.key.line, .index = words[0].count(0, max_arguments - 1)};
  if (words[1].is("sampler")) {
    argument.kind = TestArgument::Kind::sampler;
    argument.sampler = parse_sampler(words.subspan(2), argument.line);
  } else if (words[1].is("buffer") || words[1].is("image")) {
    const bool image = words[1].is("image");
    argument.kind = image ? TestArgument::Kind::image : TestArgument::Kind::buffer;
    if (image) {
      argument.type = parse_type(words[2]);
    } else {
      parse_buffer_type(words[2], argument);
    }
    std::vector<Word> values(words.begin() + 3, words.end());
    argument.tolerance = take_tolerance(values, argument.type.scalar);
    if (image) {
      const auto attributes = std::ranges::find_if(values, is_image_attribute);
      argument.image =
          parse_image({attributes, values.end()}, argument.type.bytes(), argument.line);
      argument.length = argument.image.width * argument.image.height * argument.image.depth;
      if (argument.length > max_buffer_elements)
        throw LineError(argument.line, "an image may have 2^36 pixels at most");
      values.erase(attributes, values.end());
    }
    parse_values(values, argument);
  } else {
    argument.type = parse_type(words[1]);
    parse_values(words.subspan(2), argument);
  }
  require_sensible(argument, entry.key.is("arg_out"));
  return argument;
}

}  // namespace clbench::workloads::piglit
